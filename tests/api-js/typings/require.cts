import Default, { GPU } from 'weft-gpu';
import weft = require('weft-gpu');

const made: weft.GPU[] = [new GPU(), new Default(), new weft(), new weft.GPU(), new weft.default()];
const kernel: weft.IKernelRunShortcut = made[0].createKernel(a => a[0], { output: [1] });
kernel(weft.input([1], [1]));
