// The panel's list of attacks, with the odds and the lines of the one that is open.

function oddsOf(attack) {
  const open = uncovered(attack);
  const bar = ({ results, sides }) =>
    [...results].map(([result, { faces, isStandIn }]) =>
      html(
        "span",
        { class: open.includes(result) ? "result open" : "result", style: `flex:${faces}` },
        html("b", {}, result, isStandIn && "*"),
        `${Math.round((100 * faces) / sides)}%`,
      ),
    );
  const readings = prospects(attack);
  const possible = new Set(readings.flatMap(({ results }) => [...results.keys()]));
  const missing = [...new Set(open)].filter((result) => possible.has(result));
  const hasStandIn = readings.some(({ results }) => [...results.values()].some((r) => r.isStandIn));
  const doubts = doubtsAbout(attack);
  return [
    readings.map((reading) => [
      hint(
        [
          reading.label && `${reading.label}: `,
          `${reading.working} is `,
          html("b", {}, reading.column),
          reading.range.length > 1 &&
            ` before air. Air can make it ${reading.range[0]} to ${lastOf(reading.range)}.`,
        ],
        "sum",
      ),
      html("div", { class: "chances" }, bar(reading)),
    ]),
    hasStandIn && hint("* A stand-in cell, not the publisher's."),
    missing.length > 0 && hint(`No retreat is given for ${missing.join(", ")}.`, "warning"),
    doubts.length > 0 && hint(doubts.join(" ")),
  ];
}

function clauseEditor(attack, line, n) {
  const clause = targetOf(attack).clauses[line.clause];
  const edit = (field, item) =>
    doing(() => change(() => (line[field] = toggled(line[field], item))));
  const chips = (field, items) =>
    row(items.map((item) => chip(item, line[field].includes(item), edit(field, item))));
  const remove = () => {
    change(() => attack.clauses.splice(n, 1));
    hand.clause = null;
  };
  // Of a force, the pieces that another line names are taken last.
  const taken = without(rivalLines(attack, clause), [line]).flatMap((rival) => rival.units);
  const freeFirst = (ids) => sortedBy(ids, (id) => Number(taken.includes(id)));
  const name = (units) => nameUnits(attack, line, units);
  const isOpen = hand.clause === n;
  const text = clauseText(attack, line) ?? `${clause.label}\u2026`;
  const advice = clickable().length
    ? "Click the marked hexes, one after another."
    : clause.along && !line.path.length && `First give a path under \u201c${clause.along}\u201d.`;
  return html(
    "div",
    { class: isOpen ? "clause editing" : "clause" },
    row(
      button(
        text,
        doing(() => (hand.clause = isOpen ? null : n)),
        { class: "line" },
      ),
      remover("Remove this line", remove),
    ),
    isOpen && [
      clause.line.includes("{units}") &&
        row(
          grouped(clausesUnits(clause, attack), fightingName).map((ids) =>
            unitChip(freeFirst(ids), line.units, name, "", fightingName),
          ),
        ),
      clause.results.length > 0 && [
        hint("Only on these results, if you pick any:"),
        chips("results", clause.results),
      ],
      advice && hint(advice),
      clause.note && hint(clause.note),
    ],
  );
}

function attackEditor(attack) {
  const target = targetOf(attack);
  const free = freeFor(attack);
  const canBoost = boostsLeft(target) > 0 && !whyNotEdit(attack, { boost: attack.boost + 1 });
  const boostBy = (n) => () => change(() => (attack.boost += n));
  const clauses = clausesFor(attack);
  const fillInTheRest = () => {
    change(() => fillIn(attack));
    hand.clause = null;
  };
  const isBegun = attack.units.length > 0;
  return [
    row(
      grouped(free, fightingName).map((ids) => {
        const strength = figure(ids.length * strengthOf(attack, ids[0]), target.scale);
        return unitChip(ids, attack.units, chooseAttackers, strength, fightingName);
      }),
      free.length > 1 && small("All", "Attack with all", () => chooseAttackers(free)),
    ),
    target.boost &&
      row(
        `${target.boost.label}: ${attack.boost}`,
        small("\u2212", "One fewer", boostBy(-1), !attack.boost),
        small("+", "One more", boostBy(1), !canBoost),
      ),
    !isBegun &&
      hint(
        free.length ? "Choose the attackers, here or on the map." : "No unit is free to join it.",
      ),
    oddsOf(attack),
    isBegun && [
      attack.clauses.map((line, n) => clauseEditor(attack, line, n)),
      row(
        clauses.some((clause) => clause.suggested) &&
          button("Fill in the rest", doing(fillInTheRest), { class: "small main" }),
        clauses
          .filter((clause) => canAdd(attack, clause))
          .map((clause) => small(`+ ${clause.label}`, clause.label, () => beginClause(clause))),
      ),
    ],
  ];
}

function attackItem(attack, n) {
  const isOpen = hand.attack === n;
  const { hex, label } = targetOf(attack);
  const columns = [...new Set(prospects(attack).map(({ column }) => column))].join(", ");
  const open = () => {
    hand = isOpen ? emptyHand() : { ...emptyHand(), hex, attack: n };
    bringIntoSight([hex]);
  };
  const remove = () => {
    change(({ attacks }) => attacks.splice(n, 1));
    hand = emptyHand();
  };
  const hasAir = prospects(attack).some(({ range }) => range.length > 1);
  const odds = columns && `: ${columns}${hasAir ? " before air" : ""}`;
  return html(
    "div",
    { class: isOpen ? "attack editing" : "attack", "data-attack": hex },
    row(
      button(`${n + 1}. ${label}${odds}`, doing(open), { class: "line" }),
      small("\u2191", "Earlier", () => shiftAttack(n, -1), n === 0),
      small("\u2193", "Later", () => shiftAttack(n, 1), n === draft.attacks.length - 1),
      remover("Remove this attack", remove),
    ),
    takeNotes(attackAlerts(attack)),
    isOpen && attackEditor(attack),
  );
}
