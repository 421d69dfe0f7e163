// Implements the part of node:vm that the tests use, with an iframe as the other realm.
'use strict';

function createContext(variables) {
  return Object.assign(document.body.appendChild(document.createElement('iframe')).contentWindow, variables);
}

module.exports = {
  createContext,
  runInContext: (text, realm) => realm.eval(text),
  runInNewContext: text => createContext().eval(text),
};
