// Which part of the drawing is on the board, and at what scale, in pixels to the metre.

const MAX_SCALE = 120;
const MAX_FITTED_SCALE = 64;
const MIN_OVERVIEW_SCALE = 9; // If the whole fight fits only at less than this, the camera starts closer and follows.
const CLOSE_SCALE = 22;
const PADDING = 8;

class Camera {
  constructor(extent) {
    this.extent = extent;
    this.chosenScale = null; // Until the reader zooms.
    [this.x, this.y] = centreOf(extent);
    this.isFitted = true;
  }

  /** `frame` is the board without its axes, as a box of pixels. */
  resize(frame) {
    this.frame = frame;
    if (this.isFitted) this.fit();
  }

  toPixels(x, y) {
    const [centreX, centreY] = centreOf(this.frame);
    return [centreX + (x - this.x) * this.scale, centreY + (y - this.y) * this.scale];
  }

  toMetres(x, y) {
    const [centreX, centreY] = centreOf(this.frame);
    return [this.x + (x - centreX) / this.scale, this.y + (y - centreY) / this.scale];
  }

  boxToPixels([left, top, right, bottom]) {
    return [...this.toPixels(left, top), ...this.toPixels(right, bottom)];
  }

  visible() {
    const [left, top, right, bottom] = this.frame;
    return [...this.toMetres(left, top), ...this.toMetres(right, bottom)];
  }

  scaleToFit([left, top, right, bottom], padding = PADDING) {
    const [width, height] = [0, 1].map((axis) => Math.max(20, this.frame[axis + 2] - this.frame[axis] - 2 * padding));
    return Math.min(MAX_FITTED_SCALE, width / (right - left), height / (bottom - top));
  }

  /** The padding leaves room for tokens that are drawn larger than their squares. */
  overviewScale() {
    const scale = this.scaleToFit(this.extent);
    return scale < MIN_OVERVIEW_SCALE ? this.scaleToFit(this.extent, 2 * PADDING) : scale;
  }

  fit() {
    [this.x, this.y] = centreOf(this.extent);
    this.scale = this.overviewScale();
    this.isFitted = true;
  }

  /** Move only if the subject is out of view, and zoom out only as far as it needs. */
  follow(subject) {
    const overview = this.overviewScale();
    const wanted = this.chosenScale ?? (overview < MIN_OVERVIEW_SCALE ? CLOSE_SCALE : overview);
    if (subject === null && this.chosenScale !== null) return;
    const scale = subject === null ? overview : Math.min(wanted, this.scaleToFit(grown(subject, 1), 4 * PADDING));
    if (scale <= overview && wanted >= overview) return this.fit();
    const visible = this.visible();
    const isInView = union(visible, grown(subject, 1)).every((edge, side) => edge === visible[side]);
    if (scale !== this.scale || !isInView) this.centreOn(subject, scale);
  }

  /** It shows no more beyond the extent than it must. */
  centreOn(box, scale = this.scale) {
    this.scale = scale;
    this.isFitted = false;
    [this.x, this.y] = centreOf(box).map((middle, axis) => {
      const half = ((this.frame[axis + 2] - this.frame[axis]) / 2 - PADDING) / scale;
      const [low, high] = [this.extent[axis] + half, this.extent[axis + 2] - half];
      return low < high ? clamp(low, middle, high) : (low + high) / 2;
    });
  }

  /** The point under those pixels stays where it is. */
  zoom(factor, pixels = centreOf(this.frame)) {
    const [x, y] = this.toMetres(...pixels);
    this.scale = this.chosenScale = clamp(this.overviewScale() / 2, this.scale * factor, MAX_SCALE);
    const [movedX, movedY] = this.toPixels(x, y);
    this.pan(pixels[0] - movedX, pixels[1] - movedY);
  }

  pan(right, down) {
    this.x = clamp(this.extent[0], this.x - right / this.scale, this.extent[2]);
    this.y = clamp(this.extent[1], this.y - down / this.scale, this.extent[3]);
    this.isFitted = false;
  }

  /** The least of 1, 2, 5, 10, 20 and so on metres that is at least that many pixels long. */
  roundStep(pixels) {
    const power = 10 ** Math.max(0, Math.floor(Math.log10(pixels / this.scale)));
    return [1, 2, 5, 10].map((digit) => digit * power).find((step) => step * this.scale >= pixels);
  }
}

