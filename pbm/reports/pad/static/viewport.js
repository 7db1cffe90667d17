// Pans and zooms. While it moves, the map is only shifted as a picture, which costs nothing;
// it is drawn again, sharp, once the zoom has settled.

const CLOSEST = 1.4;
const FAR = 0.3; // from farther off, counters cannot be read, and the map shows the front instead
const OVERSHOOT = 60; // pixels past the map's edge, to get a hex out from under the buttons
const A_TAP = 8; // pixels that a finger may slip
const [MAP_WIDTH, MAP_HEIGHT] = DATA.size;
const frame = byId("frame");
const camera = { x: 0, y: 0, zoom: 1, drawnAt: 0, timer: 0 };

const isFar = () => camera.zoom < FAR;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const farthest = () =>
  Math.min(frame.clientWidth / MAP_WIDTH, frame.clientHeight / MAP_HEIGHT, CLOSEST);

function aim() {
  const within = (offset, spare) =>
    clamp(offset, Math.min(spare, 0) - OVERSHOOT, Math.max(spare, 0) + OVERSHOOT);
  camera.x = within(camera.x, frame.clientWidth - MAP_WIDTH * camera.zoom);
  camera.y = within(camera.y, frame.clientHeight - MAP_HEIGHT * camera.zoom);
  const scale = camera.zoom / camera.drawnAt;
  byId("world").style.transform = `translate(${camera.x}px, ${camera.y}px) scale(${scale})`;
}

function sharpen() {
  camera.drawnAt = camera.zoom;
  byId("world").style.width = `${MAP_WIDTH * camera.zoom}px`;
  byId("world").style.height = `${MAP_HEIGHT * camera.zoom}px`;
  byId("world").classList.toggle("far", isFar());
  aim();
}

// About a point of the frame, which stays where it is.
function zoomBy(factor, x = frame.clientWidth / 2, y = frame.clientHeight / 2) {
  const zoom = clamp(camera.zoom * factor, farthest(), CLOSEST);
  camera.x = x - ((x - camera.x) * zoom) / camera.zoom;
  camera.y = y - ((y - camera.y) * zoom) / camera.zoom;
  camera.zoom = zoom;
  aim();
  clearTimeout(camera.timer);
  camera.timer = setTimeout(sharpen, 150);
}

function panBy(x, y) {
  camera.x += x;
  camera.y += y;
  aim();
}

// The middle of the largest screenful of these points. Between two fronts there may be nothing.
function thickest(points) {
  const reach = [frame.clientWidth, frame.clientHeight].map((room) => room / camera.zoom / 2);
  const near = (a) => points.filter((b) => reach.every((r, n) => Math.abs(a[n] - b[n]) < r));
  const tried = points.filter((_, n) => n % Math.ceil(points.length / 200) === 0);
  const most = tried.map(near).reduce((a, b) => (b.length > a.length ? b : a));
  if (!most.length) return points[0];
  return [0, 1].map((n) => sum(most.map((point) => point[n])) / most.length);
}

// As close as shows all these hexes, but no farther off than `least`.
function lookAt(hexes, least, most = 0.8) {
  const points = hexes.map((hex) => DATA.hexes[hex]);
  const span = (axis) => {
    const values = points.map((point) => point[axis]).sort((a, b) => a - b);
    return { low: values[0] - 200, high: lastOf(values) + 200 };
  };
  const [across, down] = [span(0), span(1)];
  const fit = (room, { low, high }) => room / (high - low);
  const zoom = Math.min(fit(frame.clientWidth, across), fit(frame.clientHeight, down));
  camera.zoom = clamp(zoom, Math.max(least, farthest()), Math.max(most, farthest()));
  const middle = [across, down].map(({ low, high }) => (low + high) / 2);
  const [x, y] = zoom < camera.zoom ? thickest(points) : middle;
  camera.x = frame.clientWidth / 2 - x * camera.zoom;
  camera.y = frame.clientHeight / 2 - y * camera.zoom;
  sharpen();
}

function isInSight(hex) {
  const [x, y] = DATA.hexes[hex].map((value) => value * camera.zoom);
  const within = (value, room) => value > 20 && value < room - 20;
  return within(x + camera.x, frame.clientWidth) && within(y + camera.y, frame.clientHeight);
}

function bringIntoSight(hexes) {
  if (hexes.length && !hexes.some(isInSight)) lookAt(hexes, camera.zoom, camera.zoom);
}

function inFrame(event) {
  const box = frame.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

const onTheMap = ([x, y]) => [(x - camera.x) / camera.zoom, (y - camera.y) / camera.zoom];

// `tapped` gets the point of the map under a click that was no drag. `grabbed` gets the point where
// a press begins. If it gives something to `carry` and `drop`, that is dragged in place of the map.
function watchPointers(tapped, grabbed) {
  const fingers = new Map();
  let slip = 0;
  let load = null;
  const letGo = () => {
    load?.carry(null);
    load = null;
  };
  frame.addEventListener("pointerdown", (event) => {
    if (event.button || event.target.closest("button")) return;
    frame.setPointerCapture(event.pointerId);
    slip = fingers.size ? Infinity : 0;
    letGo();
    if (!fingers.size) load = grabbed(...onTheMap(inFrame(event)));
    fingers.set(event.pointerId, inFrame(event));
  });
  frame.addEventListener("pointermove", (event) => {
    if (!fingers.has(event.pointerId)) return;
    const [[wasX, wasY], [x, y]] = [fingers.get(event.pointerId), inFrame(event)];
    const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
    fingers.set(event.pointerId, [x, y]);
    slip += Math.hypot(x - wasX, y - wasY);
    if (load) return slip > A_TAP && load.carry(onTheMap([x, y]));
    panBy((x - wasX) / fingers.size, (y - wasY) / fingers.size);
    if (other) {
      const apart = (a, b) => Math.max(Math.hypot(a - other[0], b - other[1]), 1);
      zoomBy(apart(x, y) / apart(wasX, wasY), (x + other[0]) / 2, (y + other[1]) / 2);
    }
  });
  frame.addEventListener("pointerup", (event) => {
    if (!fingers.delete(event.pointerId)) return;
    const [dropped, point] = [load, onTheMap(inFrame(event))];
    letGo();
    if (slip <= A_TAP) tapped(...point, event);
    else dropped?.drop(...point);
  });
  frame.addEventListener("pointercancel", (event) => fingers.delete(event.pointerId) && letGo());
  const wheel = (event) => {
    event.preventDefault();
    zoomBy(
      Math.exp(-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -120, 120) / 400),
      ...inFrame(event),
    );
  };
  frame.addEventListener("wheel", wheel, { passive: false });
}
