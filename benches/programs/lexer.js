"use strict";
// A lexer over a list of one-letter strings, which builds words, knows keywords and counts names.

function alphabet() {
  let letters;
  letters = [];
  letters.push("i"); letters.push("f"); letters.push("d"); letters.push("o"); letters.push("n");
  letters.push("1"); letters.push("7"); letters.push(" "); letters.push(" "); letters.push("+"); letters.push("(");
  return letters;
}

function classes() {
  let self;
  self = {};
  self["i"] = "letter"; self["f"] = "letter"; self["d"] = "letter"; self["o"] = "letter"; self["n"] = "letter";
  self["1"] = "digit"; self["7"] = "digit"; self[" "] = "space"; self["+"] = "sign"; self["("] = "sign";
  return self;
}

function source(length) {
  let letters, text, seed;
  letters = alphabet();
  text = [];
  seed = 11;
  while (text.length < length) {
    seed = seed * 75 + 74;
    seed = seed % 65537;
    text.push(letters[seed % letters.length]);
  }
  text.push(" ");
  return text;
}

function token(kind, text) {
  let self;
  self = {};
  self.kind = kind;
  self.text = text;
  return self;
}

function lex(text, classOf) {
  let tokens, at, kind, word;
  tokens = [];
  at = 0;
  while (at < text.length) {
    kind = classOf[text[at]];
    word = text[at];
    at = at + 1;
    if (kind === "space") {
      continue;
    }
    while (kind !== "sign" && classOf[text[at]] === kind) {
      word = word + text[at];
      at = at + 1;
    }
    if (word === "if" || word === "do" || word === "in" || word === "fn") {
      kind = "keyword";
    }
    tokens.push(token(kind, word));
  }
  return tokens;
}

function work() {
  let tokens, counts, repeated, i;
  tokens = lex(source(600000), classes());
  counts = {};
  counts["letter"] = 0; counts["digit"] = 0; counts["sign"] = 0; counts["keyword"] = 0;
  repeated = 0;
  i = 1;
  while (i < tokens.length) {
    counts[tokens[i].kind] = counts[tokens[i].kind] + 1;
    if (tokens[i].text === tokens[i - 1].text) {
      repeated = repeated + 1;
    }
    i = i + 1;
  }
  return counts["letter"] + " " + counts["digit"] + " " + counts["keyword"] + " " + repeated;
}

require("./rounds.js")(work);
