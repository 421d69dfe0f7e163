// A box blur for the command: weft run examples/blur.kernel.js photo.jpg --const radius=3 -o blurred.png

function clamp(place, size) {
  return Math.min(Math.max(place, 0), size - 1);
}

// eslint-disable-next-line no-unused-vars
function kernel(picture) {
  const { radius } = this.constants;
  const sum = [0, 0, 0, 0];
  for (let down = -radius; down <= radius; down++) {
    for (let across = -radius; across <= radius; across++) {
      const pixel = picture[clamp(this.thread.y + down, this.output.y)][clamp(this.thread.x + across, this.output.x)];
      for (let i = 0; i < 4; i++) sum[i] += pixel[i];
    }
  }
  const count = (2 * radius + 1) ** 2;
  this.color(sum[0] / count, sum[1] / count, sum[2] / count, sum[3] / count);
}
