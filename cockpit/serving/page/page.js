// Starts the terminal, and says what has become of its connection.

const BEAT_MS = 2000, PATIENCE_MS = 4000;
const element = (id) => document.getElementById(id);

// The server knows a reloaded tab by this, and gives it its name and its seat back.
function tabId() {
  const fresh = crypto.getRandomValues(new Uint32Array(4)).join("-");
  try {
    return (sessionStorage.tab ??= fresh);
  } catch {
    return (window.name ||= fresh); // storage is blocked
  }
}

// A stalled line closes only after minutes, and until then the last frame would go on saying "live".
function watchForStall(socket) {
  let overdue;
  const ask = () => {
    if (socket.readyState !== socket.OPEN) return;
    socket.send('["beat"]');
    overdue = setTimeout(() => document.body.classList.add("-stalled"), PATIENCE_MS);
  };
  socket.addEventListener("open", ask);
  socket.addEventListener("message", ({ data }) => {
    if (data !== '["beat"]') return;
    clearTimeout(overdue);
    document.body.classList.remove("-stalled");
    setTimeout(ask, BEAT_MS);
  });
}

// Asks first: with no server there, going would leave this page for the browser's own error.
async function goIfShared(go) {
  const answer = await fetch(location.pathname, { method: "HEAD", signal: AbortSignal.timeout(5000) }).catch(() => {});
  if (answer?.ok) return go();
  const why = answer
    ? "This link no longer works. Ask the lead for the new one."
    : "Nothing answers at this link. If you came through ssh, see that it still runs; else ask the lead for a new link.";
  document.body.classList.contains("-closed") ? (element("message").textContent = why) : hint(why);
}

let hintShown;
function hint(words) {
  element("hint").textContent = words;
  clearTimeout(hintShown);
  hintShown = setTimeout(() => (element("hint").textContent = ""), 6000);
}

// textual.js keeps its socket to itself, so this is the one place to add the name and to hear why it closed.
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(`${address}&${new URLSearchParams({ name: element("name").defaultValue, tab: tabId() })}`);
    watchForStall(this);
    this.addEventListener("open", () => document.querySelector("#terminal textarea").focus());
    this.addEventListener("close", ({ reason }) => {
      element("message").textContent = reason || "The connection to the cockpit was lost.";
      element("again").hidden = false;
      element("again").focus();
    });
  }
};

// It keeps its terminal to itself too, in an object that gives itself away by setting this field.
function terminalMadeBy(start) {
  let made;
  Object.defineProperty(Object.prototype, "websocket_url", {
    configurable: true,
    set(value) {
      made = Object.defineProperty(this, "websocket_url", { value });
    },
  });
  try {
    start();
  } finally {
    delete Object.prototype.websocket_url;
  }
  return made.terminal;
}

const startTerminal = window.onload;
window.onload = async () => {
  // textual.js would act on other parameters; `ping` names an address to fetch.
  const name = element("name").defaultValue;
  history.replaceState(null, "", location.pathname + (name && `?name=${encodeURIComponent(name)}`));
  element("again").onclick = element("rejoin").onclick = () => goIfShared(() => location.reload());
  document.forms[0].onsubmit = (event) => {
    event.preventDefault();
    goIfShared(() => event.target.submit());
  };
  // The terminal measures its cells once, so the font must be there first.
  await document.fonts.load('14px "Roboto Mono"').catch(() => {});
  const terminal = terminalMadeBy(startTerminal);
  selectByDragging(terminal);
  useClipboard(terminal, hint);
};
