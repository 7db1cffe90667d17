// Finds which of the game's alerts the clicked orders bring on.

const bringsOn = ({ only }, cause) => !only.length || only.includes(cause);

const alertsAt = (unitOrder, place) =>
  unitOrder.alerts.filter((alert) => bringsOn(alert, place)).map(({ message }) => message);

function unitOrderAlerts(ids) {
  const orders = ids.map(orderOf);
  return [...new Set(orders.flatMap((order) => alertsAt(offerOf(order), order.place)))];
}

function attackAlerts(attack) {
  const possible = prospects(attack).flatMap((reading) => reading.possible);
  const isCertain = ({ results }) =>
    !results.length || (possible.length && possible.every((result) => results.includes(result)));
  const worded = (alerts, ids) =>
    alerts.filter(isCertain).flatMap((alert) => {
      const causes = ids.filter((id) => bringsOn(alert, fightingName(id)));
      const units = spelt(causes, fightingName).replace(/ /g, ", ");
      return causes.length || !alert.only.length ? (fill(alert.message, { units }) ?? []) : [];
    });
  const lines = attack.clauses.filter((line) => clauseText(attack, line));
  const under = lines.flatMap((one) => worded(clauseOf(attack, one).alerts, namedIn(attack, one)));
  return [...new Set([...worded(targetOf(attack).alerts, attack.units), ...under])];
}

const isPicked = ({ group, line }) => draft.picked[group] === line;
const pickAlerts = (pick) => (isPicked(pick) ? pick.alerts.map(({ message }) => message) : []);

// Typed words that give no place to break the line.
function widthAlerts(text) {
  const message = "this line is too long to mail safely; if it is a comment, put # before it";
  const long = text.split("\n").filter((line) => line.length > WIDTH);
  return long.map((line) => ({ order: `${line.slice(0, 24)}\u2026`, message }));
}

// Each once, with the first order that brings it on: a war starts only once.
function letterAlerts() {
  const orders = [
    ...DATA.picks.map((pick) => [pick.line, pickAlerts(pick)]),
    ...unitOrderGroups().map(({ text, units }) => [text, unitOrderAlerts(units)]),
    ...draft.attacks.map((attack) => [attackLines(attack)[0], attackAlerts(attack)]),
  ].filter(([text]) => text);
  const all = orders.flatMap(([order, some]) => some.map((message) => ({ order, message })));
  return grouped(all, ({ message }) => message).map(([first]) => first);
}
