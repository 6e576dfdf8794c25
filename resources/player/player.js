"use strict";
// Shows one of the page's finished pictures at a time. It works nothing out.

const part = (id) => document.getElementById(id);
const canvas = part("picture"), slider = part("slider"), play = part("play");
const frames = [...part("frames").children];
const isLecture = play.hidden;
const isTurn = "turns" in part("frames").dataset;  // the frames themselves go round
// Otherwise one frame, the pivot, may have further pictures that show it from all sides.
const pivot = Number(part("sides").dataset.pivot);
const sides = [frames[pivot], ...part("sides").children];
const SWIPE = 40;  // pixels that a drag must cover to turn a lecture's page
const SLIP = 4;  // pixels that a click may move without becoming a drag
let position = 0, side = 0, timer = null, drag = null;

const wrapped = (index, count) => ((index % count) + count) % count;

function show(newPosition, newSide = 0) {
  position = isTurn
    ? wrapped(newPosition, frames.length)
    : Math.max(0, Math.min(frames.length - 1, newPosition));
  side = wrapped(newSide, sides.length);
  const picture = side ? sides[side] : frames[position];
  canvas.width = picture.naturalWidth;
  canvas.height = picture.naturalHeight;
  // An animation's frame is clear wherever it equals the first one.
  for (const layer of isLecture ? [picture] : [frames[0], picture]) {
    canvas.getContext("2d").drawImage(layer, 0, 0);
  }
  canvas.setAttribute("aria-label", picture.alt);
  slider.value = position;
  slider.setAttribute("aria-valuetext", picture.alt);
  part("count").textContent = `${position + 1} / ${frames.length}`;
  if (timer === null) part("words").textContent = picture.alt;
}

function pause() {
  clearTimeout(timer);
  timer = null;
  play.textContent = play.dataset.play;
}

function goTo(newPosition, newSide = 0) {
  pause();
  show(newPosition, newSide);
}

function playOn(newPosition) {
  timer = setTimeout(() => playOn((newPosition + 1) % frames.length), frames[newPosition].dataset.ms);
  play.textContent = play.dataset.pause;
  show(newPosition);
}

function playOrPause() {
  if (timer === null) playOn((position + 1) % frames.length);
  else pause();
}

function followKey(event) {
  const step = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }[event.key];
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (step && event.shiftKey && sides.length > 1) goTo(pivot, side + step);
  else if (step) goTo(position + step);
  else if (event.key === "Home") goTo(0);
  else if (event.key === "End") goTo(frames.length - 1);
  else if (event.key !== " " || event.target.tagName === "BUTTON") return;
  else if (isLecture) goTo(position + 1);
  else playOrPause();
  event.preventDefault();
}

function followDrag(event) {
  if (drag === null) return;
  const moved = event.clientX - drag.x;
  drag.hasBegun ||= Math.abs(moved) > SLIP;
  if (!drag.hasBegun) return;
  // A drag across the whole picture makes one turn, or passes through all the frames.
  const width = Math.min(canvas.clientWidth, canvas.clientHeight * canvas.width / canvas.height);
  if (isLecture) goTo(drag.position - (Math.abs(moved) > SWIPE ? Math.sign(moved) : 0));
  else if (sides.length > 1) goTo(pivot, drag.side + Math.round(sides.length * moved / width));
  else goTo(drag.position + Math.round(frames.length * moved / width));
}

addEventListener("load", () => {
  show(0);
  addEventListener("keydown", followKey);
  slider.addEventListener("input", () => goTo(Number(slider.value)));
  play.addEventListener("click", playOrPause);
  part("previous").addEventListener("click", () => goTo(position - 1));
  part("next").addEventListener("click", () => goTo(position + 1));
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    drag = { x: event.clientX, position, side, hasBegun: false };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", followDrag);
  canvas.addEventListener("lostpointercapture", () => { drag = null; });
});
