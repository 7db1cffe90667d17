// For a pad that pbm serves: it asks the referee's check as the letter grows, and hands it in.

const PAUSE = 400;
let checked = "";
let isAsking = false;
let isSending = false;
let timer = 0;

async function ask(page, more = {}) {
  try {
    const reply = await fetch(page, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ letter: letterText(), ...more }),
    });
    return await reply.json();
  } catch {
    const again = DATA.live.isLocal ? "Run pbm play again" : "Try again in a while";
    return { text: `The referee cannot be reached. ${again}: your orders are kept.` };
  }
}

function showVerdict({ text, faults, outcome }) {
  const [first] = outcome ? faults : [text];
  const isStale = outcome === "seen" || /already|is final|not due/.test(first ?? "");
  const words = isStale ? "This letter has been played in another tab." : owed()[0]?.text ?? first;
  byId("standing").replaceChildren(...withCode(words ?? "The referee would accept this letter."));
  if (isStale) byId("standing").append(" ", html("a", { href: "results" }, "Go on"));
  byId("standing").className = words ? "warning" : "hint";
  byId("verdict").textContent = text;
}

async function check() {
  const asked = letterText() + JSON.stringify(draft);
  if (isAsking || isSending || asked === checked) return;
  isAsking = true;
  const verdict = await ask("check", { draft: JSON.stringify(draft), number: `${DATA.live.letter}` });
  [isAsking, checked] = [false, asked];
  if (!isSending) showVerdict(verdict);
  check(); // in case it has changed meanwhile
}

function checkSoon() {
  clearTimeout(timer);
  if (DATA.live) timer = setTimeout(check, PAUSE);
}

async function handIn() {
  if (isSending) return;
  isSending = byId("send").disabled = true;
  byId("standing").textContent = "The referee is at work\u2026";
  byId("standing").className = "hint";
  const verdict = await ask("letter");
  if (["accepted", "seen"].includes(verdict.outcome)) return location.assign("results");
  isSending = byId("send").disabled = false;
  showVerdict(verdict);
}

byId("send")?.addEventListener("click", handIn);
// The Back button must not bring up a pad for a letter that is gone.
window.addEventListener("pageshow", ({ persisted }) => persisted && DATA.live && location.reload());
