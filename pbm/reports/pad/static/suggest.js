// Fills in a whole letter. It clicks each of the computer's wishes that is on offer, and then does
// whatever is still owed.

const firstWord = (line) => line.split(/\s/)[0];

// The units among `ids` that some names mean: `NK-I1`, `3xSU-2325` or `all-2325`.
function meant(names, ids, nameOf) {
  return names.flatMap((written) => {
    const [, count, name] = written.match(/^(?:(\d+)x)?(.*)$/);
    const isMeant = (id) => nameOf(id) === name || `all-${shownAt(UNITS.get(id))}` === name;
    return ids.filter(isMeant).slice(0, count ? +count : undefined);
  });
}

function wishForUnits(text, names, places) {
  const idle = () => unitsInPlay().flatMap(({ id }) => (orderOf(id) ? [] : id));
  for (const id of meant(names, idle(), listedName)) {
    const offers = UNITS.get(id).unitOrders.filter((o) => firstWord(o.line) === firstWord(text));
    for (const offer of offers) {
      const place = offer.places.size ? lastOf(places) : "";
      if (place === undefined || orderOf(id)) continue;
      // A hex that is only full will be left by a later wish.
      const isOpen = !whyNot([id], offer.verb, place);
      const willBe = () => !offer.route && offer.places.has(place) && isOnlyFull([id], offer.verb, place);
      if (isOpen || willBe()) give([id], offer.verb, place);
    }
  }
}

function wishForAttack(text, names, places, given) {
  const isMeant = ({ verb, hex, line }) =>
    verb === firstWord(text) && (places[0] === hex || text.startsWith(line.split("{")[0]));
  const isExact = ({ line }) => text.startsWith(line.split("{")[0]);
  const fitting = liveTargets().filter((n) => isMeant(DATA.targets[n]));
  const target = fitting.find((n) => isExact(DATA.targets[n])) ?? fitting[0];
  if (target === undefined || given.includes(target)) return;
  const attack = attackOn(target);
  const units = meant(names, unengaged(attack), fightingName);
  if (units.length) setAttackers(attack, [...attack.units, ...units]);
}

const spentInShop = () => sum(WARES.map(({ line, price }) => (draft.bought[line] ?? 0) * price));

function mostOf(ware) {
  const affordable = Math.floor((DATA.shop.budget - spentInShop()) / ware.price);
  return Math.min(ware.most, (draft.bought[ware.line] ?? 0) + (ware.price ? affordable : Infinity));
}

function wishForWares(text) {
  for (const ware of WARES) {
    const count = +(text.match(/\d+/) ?? [0])[0];
    if (count && fill(ware.line, { count }) === text) {
      draft.bought[ware.line] = Math.min((draft.bought[ware.line] ?? 0) + count, mostOf(ware));
    }
  }
}

// What the player has ordered already stays.
function suggest() {
  const given = draft.attacks.filter(({ units }) => units.length).map(({ target }) => target);
  for (const [text, names, places] of DATA.wishes) {
    const pick = DATA.picks.find(({ line }) => line === text);
    if (pick && !draft.picked[pick.group]) draft.picked[pick.group] = text;
    wishForWares(text);
    wishForUnits(text, names, places);
    wishForAttack(text, names, places, given);
  }
  settle();
  draft.attacks.forEach(fillIn);
}
