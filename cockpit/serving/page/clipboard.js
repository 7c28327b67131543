// Selecting, copying and pasting as on any other page. Left alone, the terminal sends all three to the cockpit.

const DRAG_PIXELS = 6;
// In characters. The server ends a connection that sends over a megabyte at once.
const LONGEST_PASTE = 100000;

// A press is held back until it turns out to be a click, a selection, or the upright drag of a scrollbar.
function selectByDragging(terminal) {
  const screen = terminal.element.querySelector(".xterm-screen");
  let press = null, selecting = false;

  // Counted in cells from the top left, to the nearest edge between two.
  const place = ({ clientX, clientY }) => {
    const box = screen.getBoundingClientRect(), within = (value, most) => Math.max(0, Math.min(value, most));
    const row = Math.floor(((clientY - box.top) / box.height) * terminal.rows);
    const column = Math.round(((clientX - box.left) / box.width) * terminal.cols);
    return within(row, terminal.rows - 1) * terminal.cols + within(column, terminal.cols);
  };
  const passOn = () => {
    press.target.dispatchEvent(new MouseEvent("mousedown", press));
    press = null;
  };
  const first = (type, listener) => window.addEventListener(type, listener, { capture: true });

  first("mousedown", (event) => {
    if (!event.isTrusted || !terminal.element.contains(event.target)) return;
    if (event.button === 0) {
      event.preventDefault();
      event.stopPropagation();
      terminal.clearSelection();
      terminal.focus();
      [press, selecting] = [event, event.shiftKey];
    } else if (terminal.hasSelection()) {
      event.stopPropagation(); // the browser's menu can then copy it
    }
  });
  first("mousemove", (event) => {
    if (press && !selecting) {
      const across = Math.abs(event.clientX - press.clientX), down = Math.abs(event.clientY - press.clientY);
      if (Math.max(across, down) >= DRAG_PIXELS) 2 * across >= down ? (selecting = true) : passOn();
    }
    if (press && selecting) {
      const start = Math.min(place(press), place(event)), length = Math.abs(place(event) - place(press));
      terminal.select(start % terminal.cols, Math.floor(start / terminal.cols), length);
    }
    // The terminal drops its selection whenever it reports a move.
    if (press || terminal.hasSelection()) event.stopPropagation();
  });
  first("mouseup", () => {
    if (press && !selecting) passOn();
    press = null;
  });
}

function useClipboard(terminal, hint) {
  terminal.attachCustomKeyEventHandler((event) => {
    // By `keyCode`, as the terminal does: it is the same in a layout with other letters.
    const letter = event.ctrlKey && !event.altKey && String.fromCharCode(event.keyCode);
    if (letter === "C" && terminal.hasSelection()) {
      event.preventDefault();
      if (event.type === "keydown" && document.execCommand("copy")) hint("Copied.");
      return false;
    }
    return letter !== "V"; // the browser then pastes
  });
  const refuseTooMuch = (event) => {
    if (event.clipboardData.getData("text/plain").length > LONGEST_PASTE) {
      event.preventDefault();
      event.stopPropagation();
      hint(`Nothing was pasted: that is over ${LONGEST_PASTE.toLocaleString("en")} characters.`);
    }
  };
  terminal.element.addEventListener("paste", refuseTooMuch, { capture: true });
}
