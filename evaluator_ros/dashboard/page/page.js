// Asks for the whole board, draws it, and asks again. All text goes in as textContent, never as HTML.

const PAUSE_MS = 150;
const TIMEOUT_MS = 3000;
const CHANCE = 0.5;
const NARROWEST_LABELLED_SECONDS = 2;
const ROWS = [
  { key: "f0", title: "F0 (Hz)", color: "#2b8cd1", axis: { domain: [0.76, 1] } },
  { key: "hand_speed", title: "Hand speed (m/s)", color: "#e07020", axis: { domain: [0.47, 0.71], rangemode: "tozero" } },
  { key: "score", title: "Score", color: "#0fa57c", axis: { domain: [0, 0.42], range: [0, 1.02] } },
];

const byId = (id) => document.getElementById(id);
const themeColor = (name) => getComputedStyle(document.body).getPropertyValue(name);
const fixed = (value, digits, unit = "") => (value === null ? "–" : value.toFixed(digits) + unit);
const signed = (value, digits, unit) => (value > 0 ? "+" : "") + fixed(value, digits, unit);

function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text; // or it could not be selected and copied
}

function showStatus(text, mood) {
  setText("status", text);
  document.body.className = mood;
}

function showText(board) {
  showStatus(board.cause ? `No score: ${board.cause}` : "Scoring", board.live ? (board.cause ? "" : "scoring") : "stale");
  setText("faults", board.faults);
  setText("verdict", board.verdict);
  setText("synchrony", signed(board.figures.synchrony, 3));
  setText("p_value", fixed(board.figures.p_value, 3));
  setText("lag", signed(board.figures.lag, 2, " s"));
  setText("source", board.topic + (board.model && ` · model ${board.model}`));
  byId("utterances").replaceChildren(...board.utterances.map(utteranceRow));
}

function utteranceRow({ start, duration, score, still_fraction: still }) {
  const row = document.createElement("tr");
  for (const text of [fixed(start, 1, " s"), fixed(duration, 1, " s"), fixed(score, 2), fixed(still && still * 100, 0, " %")]) {
    row.insertCell().textContent = text;
  }
  return row;
}

// The runs of windows that have no score, each with its state.
function unscoredRuns({ time, state }) {
  const runs = [];
  state.forEach((name, index) => {
    if (name !== state[index - 1]) runs.push({ name, start: time[index] });
    runs.at(-1).end = time[index + 1] ?? time[index];
  });
  return runs.filter((run) => run.name !== "ok");
}

function drawPlots(board) {
  const end = Math.max(board.time.at(-1) ?? 0, board.span);
  const runs = unscoredRuns(board);
  const [faint, line] = [themeColor("--faint"), themeColor("--line")];
  const axis = { gridcolor: line, zeroline: false, fixedrange: true };
  const label = { yref: "y3", showarrow: false, font: { size: 11 } };
  const layout = {
    margin: { l: 64, r: 20, t: 16, b: 48 },
    font: { color: faint, family: "system-ui, sans-serif" },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    showlegend: false,
    xaxis: { ...axis, anchor: "y3", range: [end - board.span, end], title: { text: "Time (s)", standoff: 4 } },
    shapes: [
      { type: "line", xref: "paper", x0: 0, x1: 1, yref: "y3", y0: CHANCE, y1: CHANCE, line: { color: faint, width: 1, dash: "dash" } },
      ...runs.map((run) => ({
        type: "rect", x0: run.start, x1: run.end, yref: "y3", y0: 0, y1: 1,
        fillcolor: line, opacity: 0.5, line: { width: 0 }, layer: "below",
      })),
    ],
    annotations: [
      { ...label, text: "chance", xref: "paper", x: 0, y: CHANCE, yanchor: "top" },
      ...runs
        .filter((run) => run.end - run.start >= NARROWEST_LABELLED_SECONDS)
        .map((run) => ({ ...label, text: run.name, x: (run.start + run.end) / 2, y: 0.08 })),
    ],
  };
  const traces = ROWS.map(({ key, title, color, axis: own }, index) => {
    const number = index ? index + 1 : ""; // Plotly names its axes y, y2 and y3
    layout[`yaxis${number}`] = { ...axis, ...own, title: { text: title } };
    return { x: board.time, y: board[key], name: title, yaxis: `y${number}`, mode: "lines", line: { color, width: 2 } };
  });
  return Plotly.react("plots", traces, layout, { displayModeBar: false, responsive: true });
}

async function fetchBoard() {
  try {
    return await (await fetch("board", { signal: AbortSignal.timeout(TIMEOUT_MS) })).json();
  } catch {
    return null;
  }
}

for (;;) {
  const board = await fetchBoard();
  if (board) {
    showText(board);
    await drawPlots(board);
  } else {
    showStatus("The dashboard does not answer. Reconnecting…", "stale");
  }
  await new Promise((resume) => setTimeout(resume, PAUSE_MS));
}
