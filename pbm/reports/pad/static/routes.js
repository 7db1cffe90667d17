// Finds how far a unit can go, where its friends may fill a hex or take a road from it.

// Each hex in reach by the sums as they stand, with the `gate` by which a unit comes on the map.
// `isShared` says whether it is still in reach once a friend has stopped there.
function reachOf({ route, unit }, goal = "") {
  const [network, traffic] = [DATA.places[route.network], LIMITS[0]];
  const size = traffic.counts[0].amounts[unit];
  const load = (hex) => traffic.tallies.get(hex)?.total ?? 0;
  const found = new Map([[route.start, { spent: 0 }]]);
  const waiting = [[route.start]];
  for (let spent = 0; spent < waiting.length && !found.has(goal); spent++) {
    for (const here of waiting[spent] ?? []) {
      const isFirst = here === route.start;
      if (found.get(here).spent !== spent) continue;
      if (!isFirst && load(here) + size > traffic.most) continue;
      const gate = isHex(route.start) || isFirst ? "" : found.get(here).gate || here;
      for (const [there, [empty, shared]] of Object.entries(network[here] ?? {})) {
        const cost = spent + (load(there) ? shared : empty);
        if (!isFirst && cost > route.points) continue;
        const known = found.get(there);
        const isShared = isFirst || spent + shared <= route.points || known?.isShared;
        if (known && known.spent <= cost) known.isShared = isShared;
        else {
          found.set(there, { spent: cost, gate, isShared });
          waiting[cost] = waiting[cost] ?? [];
          waiting[cost].push(there);
        }
      }
    }
  }
  return found;
}
