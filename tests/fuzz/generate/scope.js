// Tracks the variables, functions and budgets that are available at a point in a generated kernel.
'use strict';

class Scope {
  // Each is {name, type, isWritable, axes}. The name may be a path, such as `this.thread.x`.
  variables = [];
  // Each is {name, parameters, result, trips}.
  functions = [];
  // The statements that `break` and `continue` can name. Each is {label, isLoop, isBlock, canContinue}.
  exits = [];
  // The type that `return` takes.
  result = null;
  // How many more levels of statements and of expressions there may be.
  nesting = 3;
  depth = 3;
  // How many trips the loops from here in may make, when multiplied together.
  trips = 1;
  // The axes of the grid that a variable declared here may depend on, where that is tracked.
  axes = '';

  // `kernel` is shared by all scopes: {random, expression, types, keptArrays, nameCount, fuel}. Fuel bounds its size.
  // One that `isWhole` has no fractions.
  constructor(kernel) {
    this.kernel = kernel;
    this.random = kernel.random;
  }

  // Returns a scope inside this one.
  with(changes) {
    const inherited = { variables: [...this.variables], functions: [...this.functions] };
    return Object.assign(new Scope(this.kernel), this, inherited, changes);
  }

  newName(prefix) {
    return `${prefix}${this.kernel.nameCount++}`;
  }

  declare(prefix, type, isWritable = false) {
    const name = this.newName(prefix);
    this.variables.push({ name, type, isWritable, axes: this.axes });
    return name;
  }

  // Returns a variable that passes `test`, if there is one. Recent ones are likelier, so that values flow through the
  // kernel.
  find(test) {
    const found = this.variables.filter(test);
    return this.random.pick(this.random.chance(0.5) ? found.slice(-3) : found);
  }

  nameOf(type) {
    return this.find(variable => variable.type === type)?.name;
  }

  // Returns an expression of `type`, one level down.
  make(type) {
    this.kernel.fuel--;
    this.depth--;
    const node = this.kernel.expression(this, type);
    this.depth++;
    return node;
  }

  // Returns an expression of `type` that is as small as can be.
  leaf(type) {
    return this.with({ depth: 0 }).make(type);
  }

  get isAtLeaf() {
    return this.depth <= 0 || this.kernel.fuel <= 0;
  }
}

module.exports = { Scope };
