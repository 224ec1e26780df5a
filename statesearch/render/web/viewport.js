// Which part of a zoomed board shows in its window: panning, and holding a place while zooming.

const DRAG_PIXELS = 5; // a shorter movement with the button down is a click

class Viewport {
  constructor(board) {
    Object.assign(this, { board, frame: byId("window"), dragged: false });
    byId("board").addEventListener("pointerdown", (event) => this.beginDrag(event));
  }

  // The middle of the window, in the page's pixels.
  middle() {
    const { frame } = this;
    const box = frame.getBoundingClientRect();
    const [left, top] = [box.left + frame.clientLeft, box.top + frame.clientTop];
    return [left + frame.clientWidth / 2, top + frame.clientHeight / 2];
  }

  // Where a cell is, in the page's pixels.
  pointOf(cell) {
    const box = byId("board").getBoundingClientRect();
    const [x, y] = this.board.centre(cell);
    return [box.left + x, box.top + y];
  }

  shows(cell) {
    const [[x, y], [middleX, middleY]] = [this.pointOf(cell), this.middle()];
    const { clientWidth, clientHeight } = this.frame;
    return Math.abs(x - middleX) < clientWidth / 2 && Math.abs(y - middleY) < clientHeight / 2;
  }

  centreOn(cell) {
    const [[x, y], [middleX, middleY]] = [this.pointOf(cell), this.middle()];
    this.frame.scrollBy(x - middleX, y - middleY);
  }

  // Calls `resize`, and keeps a cell where it was on the screen; or, for null, the middle.
  holding(cell, resize) {
    if (cell !== null && !this.shows(cell)) this.centreOn(cell);
    const [x, y] = cell === null ? this.middle() : this.pointOf(cell);
    const before = byId("board").getBoundingClientRect();
    const [across, down] = [(x - before.left) / before.width, (y - before.top) / before.height];
    resize();
    const after = byId("board").getBoundingClientRect();
    const [toX, toY] = cell === null ? this.middle() : [x, y]; // the window itself may have grown
    this.frame.scrollBy(after.left + across * after.width - toX, after.top + down * after.height - toY);
  }

  // A finger scrolls the window by itself; a mouse needs help.
  beginDrag(down) {
    this.dragged = false;
    if (down.pointerType === "touch" || down.button !== 0) return;
    const { scrollLeft, scrollTop } = this.frame;
    const drag = new AbortController();
    const follow = (move) => {
      const [right, lower] = [move.clientX - down.clientX, move.clientY - down.clientY];
      this.dragged ||= Math.hypot(right, lower) > DRAG_PIXELS;
      if (this.dragged) this.frame.scrollTo(scrollLeft - right, scrollTop - lower);
    };
    addEventListener("pointermove", follow, { signal: drag.signal });
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, () => drag.abort(), { signal: drag.signal });
    }
  }
}
