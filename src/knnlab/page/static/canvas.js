// The canvas widget: it keeps the view, and tells Python of clicks, drags and keys.
// draw.js is joined on above this file.

const KEYS = "N and P choose the next and previous agent. Arrows move it, or else the view. " +
  "Plus and minus zoom. Enter uses the tool at the centre. Delete removes. Escape lets go.";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function readScene(model) {
  const copy = (name) => {
    const bytes = model.get(name);
    return bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.byteLength);
  };
  const about = model.get("about"), places = new Float64Array(copy("places"));
  const find = (id) => (id === null ? -1 : (places.findIndex((one, at) => one === id && at % 3 === 2) - 2) / 3);
  return {
    about,
    places,
    looks: new Uint16Array(copy("looks")),
    ground: new Uint8ClampedArray(copy("ground")),
    inks: about.inks.map((ink) => ({ ...ink, path: new Path2D(ink.shape) })),
    chosen: find(about.chosen),
    stressed: find(about.stressed),
  };
}

function save(name, blob) {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(blob) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10000);
}

function render({ model, el }) {
  const canvas = Object.assign(document.createElement("canvas"), { tabIndex: 0 });
  const buttons = Object.assign(document.createElement("div"), { className: "knn-zoom" });
  // This asks for drawing by the processor, which is quick even where there is no graphics card.
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  canvas.setAttribute("role", "application");
  el.classList.add("knn-canvas");
  el.append(canvas, buttons);

  const tell = (name, ...details) => model.send({ name, details });
  const frame = () => new Frame(canvas.clientWidth, canvas.clientHeight, view);
  let scene, view, framings, drag, waiting, panTimer, size;

  function redraw() {
    waiting ||= requestAnimationFrame(() => {
      waiting = 0;
      if (!scene) return;
      const now = frame();
      canvas.width = now.outerWidth * devicePixelRatio;
      canvas.height = now.outerHeight * devicePixelRatio;
      pen.scale(devicePixelRatio, devicePixelRatio);
      if (now.width > 0 && now.height > 0) draw(pen, now, scene); // else another tab is on show
      // What has been drawn, for whoever drives the page from outside.
      const { count, ticks, k, counts } = scene.about, box = [now.left, now.top, now.width, now.height];
      canvas.dataset.drawn = JSON.stringify({ count, ticks, k, counts, view, box });
    });
  }

  function receive() {
    if (!model.get("about").inks) return;
    scene = readScene(model);
    if (scene.about.framings !== framings) ({ window: view, framings } = scene.about);
    canvas.setAttribute("aria-label", `${scene.about.summary} ${KEYS}`);
    redraw();
  }

  function look(window) {
    const wide = ([least, most]) => most - least > 1e-11 * Math.abs(most) + 1e-100 && most - least < 1e100;
    if (!window.every(wide)) return;
    view = window;
    redraw();
    clearTimeout(panTimer);
    panTimer = setTimeout(() => tell("pan", view), 80);
  }

  function zoom(factor, x, y) {
    const now = frame(), fixed = now.place(x ?? now.left + now.width / 2, y ?? now.top + now.height / 2);
    look(view.map((ends, axis) => ends.map((end) => fixed[axis] + (end - fixed[axis]) / factor)));
  }

  function pan(dx, dy) {
    const from = frame().place(0, 0), to = frame().place(dx, dy);
    look(view.map((ends, axis) => ends.map((end) => end + to[axis] - from[axis])));
  }

  // The nearest agent to the pointer. In a crowd of queries, an example comes first. Of agents on
  // one spot it is the chosen one or, with a `skip` of 1, the next.
  function agentAt(x, y, skip = 0) {
    const now = frame(), { places } = scene, [examples, queries] = scene.about.counts;
    let best = -1, least = 11;
    for (let at = 0; at < examples + queries; at++) {
      if (at === examples && best >= 0 && queries > CROWD) break;
      const dx = now.x(places[3 * at]) - x, dy = now.y(places[3 * at + 1]) - y;
      if (Math.abs(dx) <= least && Math.hypot(dx, dy) <= least) [best, least] = [at, Math.hypot(dx, dy)];
    }
    const stack = [];
    for (let at = 0; best >= 0 && at < examples + queries; at++) {
      if (places[3 * at] === places[3 * best] && places[3 * at + 1] === places[3 * best + 1]) stack.push(at);
    }
    const turn = stack.indexOf(scene.chosen);
    return turn < 0 ? best : stack[(turn + skip) % stack.length];
  }

  const idOf = (at) => (at < 0 ? null : scene.places[3 * at + 2]);
  const movable = (at) => {
    const [examples, queries] = scene.about.counts;
    return at >= 0 && (at < examples || queries <= CROWD || at === scene.chosen);
  };

  canvas.onpointerdown = ({ offsetX: x, offsetY: y, button, pointerId }) => {
    if (button || !scene || !frame().holds(x, y)) return;
    const at = agentAt(x, y);
    drag = { x, y, id: idOf(at), at: movable(at) ? at : -1, moved: false };
    canvas.setPointerCapture(pointerId);
  };

  canvas.onpointermove = ({ offsetX: x, offsetY: y }) => {
    if (!scene) return;
    if (!drag) {
      const adding = scene.about.tool !== "inspect";
      canvas.style.cursor = !frame().holds(x, y) ? "" : adding ? "crosshair" : agentAt(x, y) < 0 ? "grab" : "pointer";
      return;
    }
    drag.moved ||= Math.hypot(x - drag.x, y - drag.y) > 3;
    if (!drag.moved) return;
    if (drag.at >= 0) scene.places.set(frame().place(x, y), 3 * drag.at);
    else pan(drag.x - x, drag.y - y);
    Object.assign(drag, { x, y });
    redraw();
  };

  canvas.onpointerup = ({ offsetX: x, offsetY: y }) => {
    if (drag && !drag.moved) tell("click", frame().roundPlace(x, y), idOf(agentAt(x, y, 1)));
    else if (drag?.at >= 0) tell("drop", frame().roundPlace(x, y), drag.id);
    drag = null;
  };
  canvas.onpointercancel = () => { drag = null; receive(); };

  canvas.addEventListener("wheel", (event) => {
    if (!scene || !frame().holds(event.offsetX, event.offsetY)) return;
    event.preventDefault();
    zoom(1.002 ** -Math.max(-200, Math.min(200, event.deltaY)), event.offsetX, event.offsetY);
  }, { passive: false });

  canvas.onkeydown = (event) => {
    const now = frame(), { places, chosen } = scene, key = event.key;
    const agents = scene.about.counts[0] + scene.about.counts[1];
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z") return;
      tell("undo");
    } else if (key in ARROWS) {
      const [dx, dy] = ARROWS[key].map((step) => step * (event.shiftKey ? 40 : 8));
      if (chosen < 0) pan(4 * dx, 4 * dy);
      else {
        const [x, y] = places.slice(3 * chosen), [newX, newY] = now.roundPlace(now.x(x) + dx, now.y(y) + dy);
        places.set([dx ? newX : x, dy ? newY : y], 3 * chosen);
        tell("drop", [...places.slice(3 * chosen, 3 * chosen + 2)], idOf(chosen));
      }
    } else if (key === "n" && agents) tell("choose", idOf((chosen + 1) % agents));
    else if (key === "p" && agents) tell("choose", idOf((Math.max(chosen, 0) + agents - 1) % agents));
    else if (key === "Escape") tell("choose", null);
    else if (key === "+" || key === "=" || key === "-") zoom(key === "-" ? 1 / 1.4 : 1.4);
    else if (key === "Delete" || key === "Backspace") tell("delete");
    else if (key === "Enter") {
      const centre = [now.left + now.width / 2, now.top + now.height / 2];
      tell("click", now.roundPlace(...centre), idOf(agentAt(...centre)));
    } else return;
    event.preventDefault();
    event.stopPropagation(); // a notebook has shortcuts of its own
  };

  for (const [textContent, title, onclick] of [
    ["+", "Zoom in", () => zoom(1.4)],
    ["−", "Zoom out", () => zoom(1 / 1.4)],
    ["fit", "Fit every agent in view", () => { clearTimeout(panTimer); tell("fit"); }],
    ["picture", "Download the picture", () => canvas.toBlob((blob) => save("world.png", blob))],
  ]) {
    buttons.append(Object.assign(document.createElement("button"), { textContent, title, ariaLabel: title, onclick }));
  }

  // A text with a name is a file to save. One without is for the clipboard, which a browser
  // offers only to a page on its own machine.
  model.on("msg:custom", ({ name, text }) => {
    if (name) save(name, new Blob([text]));
    else navigator.clipboard?.writeText(text).then(() => tell("copied"), () => {});
  });

  model.on("change:about", receive);
  const resizing = new ResizeObserver(() => {
    const { width, height } = new Frame(canvas.clientWidth, canvas.clientHeight, [[], []]);
    if (width > 0 && height > 0 && size !== `${width} ${height}`) {
      size = `${width} ${height}`;
      tell("resize", width, height);
    }
    redraw();
  });
  resizing.observe(canvas);
  receive();
  return () => resizing.disconnect();
}

export default { render };
