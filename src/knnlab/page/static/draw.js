// Draws a scene (see state/scene.py). Every decision in it was made in Python.

const WRONG = 1, AMBIGUOUS = 2, LIT = 4, DIMMED = 8;
const TEXT = "#1f2933", QUIET = "#616e7c", ALARM = "#b3001b", GLOW = "#ffd400";
const FONT = "12px Roboto, system-ui, sans-serif";
const MARGIN = { left: 62, right: 12, top: 44, bottom: 42 };
const CROWD = 4000; // more agents of a breed than this are drawn as specks

// The plot's box in pixels, and the window onto the data that fills it.
class Frame {
  constructor(width, height, window) {
    Object.assign(this, MARGIN, { window, outerWidth: width, outerHeight: height });
    this.width = width - MARGIN.left - MARGIN.right;
    this.height = height - MARGIN.top - MARGIN.bottom;
    [[this.x0, this.x1], [this.y0, this.y1]] = window;
  }
  x(value) { return this.left + ((value - this.x0) / (this.x1 - this.x0)) * this.width; }
  y(value) { return this.top + ((this.y1 - value) / (this.y1 - this.y0)) * this.height; }
  place(x, y) {
    return [
      this.x0 + ((x - this.left) / this.width) * (this.x1 - this.x0),
      this.y1 - ((y - this.top) / this.height) * (this.y1 - this.y0),
    ];
  }
  // The same, with only the digits that a pixel is worth.
  roundPlace(x, y) {
    const pixel = [(this.x1 - this.x0) / this.width, (this.y1 - this.y0) / this.height];
    return this.place(x, y).map((value, axis) => rounded(value, pixel[axis] * 3));
  }
  holds(x, y) {
    return x >= this.left && x <= this.left + this.width && y >= this.top && y <= this.top + this.height;
  }
}

function rounded(value, step) {
  const unit = 10 ** Math.floor(Math.log10(step));
  return Number((Math.round(value / unit) * unit).toPrecision(15));
}

function ticks(least, most, count) {
  const rough = (most - least) / count, unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((times) => times * unit >= rough * 0.999);
  const first = Math.ceil(least / step);
  return Array.from({ length: Math.floor(most / step) - first + 1 }, (_, at) => rounded((first + at) * step, step));
}

function written(value) {
  const size = Math.abs(value);
  if (size >= 1e12 || (size && size < 1e-5)) return value.toExponential(2);
  return value.toLocaleString("en", { maximumFractionDigits: 12, useGrouping: size >= 1e4 });
}

function shortened(text, most) {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

function hatching(pen) {
  const tile = new OffscreenCanvas(6, 6), ink = tile.getContext("2d");
  ink.strokeStyle = "#3e4c59";
  ink.stroke(new Path2D("M-1 7L7-1M-1 1L1-1M5 7L7 5"));
  return pen.createPattern(tile, "repeat");
}

function drawGround(pen, frame, { about, ground }) {
  if (!ground.length) return;
  const { shape, window: [[x0, x1], [y0, y1]] } = about.patches;
  const picture = new OffscreenCanvas(...shape);
  picture.getContext("2d").putImageData(new ImageData(ground, ...shape), 0, 0);
  const box = [frame.x(x0), frame.y(y1), frame.x(x1) - frame.x(x0), frame.y(y0) - frame.y(y1)];
  if (about.hatched) {
    pen.fillStyle = hatching(pen);
    pen.fillRect(...box);
  }
  pen.imageSmoothingEnabled = false;
  pen.drawImage(picture, ...box);
}

function trace(pen, frame, places) {
  pen.beginPath();
  for (const [x, y] of places) pen.lineTo(frame.x(x), frame.y(y));
}

function stroke(pen, colour, width, dash = []) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.setLineDash(dash);
  pen.stroke();
  pen.setLineDash([]);
}

function ring(pen, x, y, radius, colour, width) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  stroke(pen, colour, width);
}

// An example is solid, and a query hollow. On a colour scale both are filled.
function marker(pen, ink, x, y, radius, hollow, onScale) {
  pen.save();
  pen.transform(radius, 0, 0, radius, x, y);
  pen.fillStyle = hollow && !onScale ? "white" : ink.colour;
  pen.strokeStyle = hollow ? (onScale ? TEXT : ink.colour) : "white";
  pen.lineWidth = (hollow ? Math.min(1.8, radius / (onScale ? 4.5 : 2.4)) : 0.8) / radius;
  const path = hollow && onScale ? DIAMOND : ink.path;
  pen.fill(path);
  pen.stroke(path);
  pen.restore();
}
const DIAMOND = new Path2D("M0-1.2L1.2 0L0 1.2L-1.2 0Z");

// A crowd is written straight into pixels, which is many times faster than drawing shapes.
function drawSpecks(pen, frame, { places, looks, inks }, from, to) {
  const width = Math.ceil(frame.outerWidth), height = Math.ceil(frame.outerHeight);
  const image = new ImageData(width, height), pixels = new Uint32Array(image.data.buffer);
  const packed = (colour, alpha) => {
    const [r, g, b] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
    return new Uint32Array(Uint8Array.of(r, g, b, alpha).buffer)[0];
  };
  const plain = inks.map((ink) => packed(ink.colour, 150));
  const [alarm, glow, dark] = [ALARM, GLOW, TEXT].map((colour) => packed(colour, 255));
  for (let at = from; at < to; at++) {
    const x = frame.x(places[3 * at]), y = frame.y(places[3 * at + 1]), marks = looks[2 * at + 1];
    if (!frame.holds(x, y) || marks & DIMMED) continue;
    const pixel = (y | 0) * width + (x | 0);
    if (marks) {
      const colour = marks & LIT ? glow : marks & WRONG ? alarm : dark;
      pixels[pixel] = pixels[pixel + 1] = pixels[pixel + width] = pixels[pixel + width + 1] = colour;
    } else pixels[pixel] = plain[looks[2 * at]];
  }
  const picture = new OffscreenCanvas(width, height);
  picture.getContext("2d").putImageData(image, 0, 0);
  pen.drawImage(picture, 0, 0);
}

function inSight(frame, places, from, to) {
  const found = [];
  for (let at = from; at < to; at++) {
    if (frame.holds(frame.x(places[3 * at]), frame.y(places[3 * at + 1]))) found.push(at);
  }
  return found;
}

function drawBreed(pen, frame, scene, from, to, hollow, opacity = 1) {
  const { places, looks, inks, about } = scene, seen = inSight(frame, places, from, to);
  pen.globalAlpha = opacity;
  if (seen.length > (hollow ? CROWD : 2 * CROWD)) return drawSpecks(pen, frame, scene, from, to);
  const radius = Math.max(2.2, Math.min(6, 14 / (seen.length + 1) ** 0.21));
  seen.sort((a, b) => (looks[2 * a + 1] & (LIT | WRONG)) - (looks[2 * b + 1] & (LIT | WRONG)));
  for (const at of seen) {
    const x = frame.x(places[3 * at]), y = frame.y(places[3 * at + 1]), marks = looks[2 * at + 1];
    pen.globalAlpha = marks & DIMMED ? 0.2 : opacity;
    if (marks & LIT) ring(pen, x, y, radius * 1.6, GLOW, radius * 2);
    marker(pen, inks[looks[2 * at]], x, y, hollow ? Math.min(radius, 5) : radius, hollow, about.span);
    if (marks & WRONG) ring(pen, x, y, radius * 1.8, ALARM, Math.min(2, radius / 2.5));
    if (marks & AMBIGUOUS && seen.length < 1000) {
      Object.assign(pen, { fillStyle: TEXT, font: `bold ${FONT}` });
      pen.fillText("?", x + radius + 3, y - radius - 2);
    }
  }
}

// An example on the same spot as a query shows inside it.
function drawCovered(pen, frame, { about, places, looks, inks }) {
  const [examples, queries] = about.counts, spot = (at) => `${places[3 * at]} ${places[3 * at + 1]}`;
  const taken = new Set(inSight(frame, places, examples, examples + queries).map(spot));
  for (const at of inSight(frame, places, 0, examples)) {
    if (taken.has(spot(at))) marker(pen, inks[looks[2 * at]], frame.x(places[3 * at]), frame.y(places[3 * at + 1]), 3.4, false);
  }
}

// Agents on one spot share a caption.
function drawNames(pen, frame, { about, places }) {
  const captions = new Map();
  for (const [at, name] of about.names.entries()) {
    const spot = `${frame.x(places[3 * at])} ${frame.y(places[3 * at + 1])}`;
    captions.set(spot, [...(captions.get(spot) ?? []), shortened(name, 12)]);
  }
  Object.assign(pen, { font: FONT, fillStyle: TEXT, textAlign: "center", textBaseline: "top" });
  for (const [spot, names] of captions) {
    const [x, y] = spot.split(" ").map(Number);
    pen.fillText(names.join(", "), x, y + 13);
  }
}

function drawReach(pen, frame, { about, places, chosen }) {
  if (chosen < 0) return;
  trace(pen, frame, about.reach);
  pen.closePath();
  pen.fillStyle = "rgba(255, 255, 255, 0.45)";
  pen.fill();
  stroke(pen, TEXT, 1.2, [5, 3]);
  for (const [at, strength, share] of about.links) {
    trace(pen, frame, [chosen, at].map((one) => [places[3 * one], places[3 * one + 1]]));
    stroke(pen, TEXT, 0.6 + 1.4 * strength, share < 1 ? [2, 3] : []);
  }
}

function drawAxes(pen, frame, { about, inks }) {
  const bottom = frame.top + frame.height;
  Object.assign(pen, { font: FONT, fillStyle: QUIET, strokeStyle: "#cbd2d9", lineWidth: 1 });
  pen.strokeRect(frame.left - 0.5, frame.top - 0.5, frame.width + 1, frame.height + 1);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
  for (const value of ticks(frame.x0, frame.x1, frame.width / 75)) {
    pen.fillRect(frame.x(value) - 0.5, bottom, 1, 4);
    pen.fillText(written(value), frame.x(value), bottom + 13, 72);
  }
  pen.textAlign = "right";
  const heights = about.lanes ? inks.map((_, at) => at) : ticks(frame.y0, frame.y1, frame.height / 60);
  for (const value of heights.filter((one) => one >= frame.y0 && one <= frame.y1)) {
    const text = about.lanes ? shortened(inks[value].name || "none", 8) : written(value);
    pen.fillRect(frame.left - 4, frame.y(value) - 0.5, 4, 1);
    pen.fillText(text, frame.left - 6, frame.y(value), 40);
  }
  Object.assign(pen, { textAlign: "center", fillStyle: TEXT });
  pen.fillText(shortened(about.axes[0], 70), frame.left + frame.width / 2, bottom + 31);
  pen.save();
  pen.rotate(-Math.PI / 2);
  pen.fillText(shortened(about.axes[1], 55), -frame.top - frame.height / 2, 9);
  pen.restore();
}

function drawLegend(pen, frame, { about, inks }) {
  let x = frame.left, y = 12;
  const words = (text, colour = TEXT, gap = 12) => {
    Object.assign(pen, { font: FONT, fillStyle: colour, textAlign: "left", textBaseline: "middle" });
    pen.fillText(text, x, y);
    x += pen.measureText(text).width + gap;
  };
  const entry = (text, symbol, colour) => { symbol(x + 6); x += 17; words(text, colour); };
  const named = inks.slice(0, -1), grey = inks.at(-1);
  words(`${shortened(about.target, 24)}:`, TEXT, 8);
  if (about.span) {
    words(written(Number(about.span[0].toPrecision(3))), TEXT, 5);
    for (const ink of named) { pen.fillStyle = ink.colour; pen.fillRect(x, y - 5, 2.5, 10); x += 2; }
    x += 6;
    words(written(Number(about.span[1].toPrecision(3))));
  } else {
    for (const [at, ink] of named.entries()) {
      if (x > frame.outerWidth - 110 && at < named.length - 1) { words(`and ${named.length - at} more`); break; }
      entry(shortened(ink.name, 16), (middle) => marker(pen, ink, middle, y, 5.5, false));
    }
  }
  [x, y] = [frame.left, 31];
  entry("example", (middle) => marker(pen, grey, middle, y, 5, false), QUIET);
  entry("query", (middle) => marker(pen, grey, middle, y, 4.5, true, about.span), QUIET);
  entry(about.span ? "off by over 2 rmse" : "wrong", (middle) => ring(pen, middle, y, 6, ALARM, 2), QUIET);
  if (!about.span) {
    entry("? ambiguous", (middle) => { pen.fillStyle = hatching(pen); pen.fillRect(middle - 6, y - 6, 12, 12); }, QUIET);
  }
}

function draw(pen, frame, scene) {
  const { about, places } = scene, [examples, queries, faded] = about.counts;
  pen.fillStyle = "white";
  pen.fillRect(0, 0, frame.outerWidth, frame.outerHeight);
  pen.save();
  pen.beginPath();
  pen.rect(frame.left, frame.top, frame.width, frame.height);
  pen.clip();
  drawGround(pen, frame, scene);
  drawReach(pen, frame, scene);
  drawBreed(pen, frame, scene, examples + queries, examples + queries + faded, false, 0.22);
  const breeds = [[0, examples, false], [examples, examples + queries, true]];
  const queriesFirst = queries > 3 * examples + 50;
  for (const breed of queriesFirst ? breeds.reverse() : breeds) drawBreed(pen, frame, scene, ...breed);
  pen.globalAlpha = 1;
  if (!queriesFirst && Math.max(examples, queries) <= CROWD) drawCovered(pen, frame, scene);
  drawNames(pen, frame, scene);
  if (about.curve) {
    trace(pen, frame, about.curve);
    stroke(pen, "#d55e00", 2.5);
  }
  for (const at of [scene.chosen, scene.stressed].filter((one) => one >= 0)) {
    ring(pen, frame.x(places[3 * at]), frame.y(places[3 * at + 1]), 12, TEXT, 2);
  }
  pen.restore();
  drawAxes(pen, frame, scene);
  drawLegend(pen, frame, scene);
}
