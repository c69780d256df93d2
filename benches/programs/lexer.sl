// A lexer over a list of one-letter strings, which builds words, knows keywords and counts names.

function listCreate() {
  self = new();
  self.length = 0;
  return self;
}

function push(list, item) {
  list[list.length] = item;
  list.length = list.length + 1;
}

function alphabet() {
  letters = listCreate();
  push(letters, "i"); push(letters, "f"); push(letters, "d"); push(letters, "o"); push(letters, "n");
  push(letters, "1"); push(letters, "7"); push(letters, " "); push(letters, " "); push(letters, "+"); push(letters, "(");
  return letters;
}

function classes() {
  self = new();
  self["i"] = "letter"; self["f"] = "letter"; self["d"] = "letter"; self["o"] = "letter"; self["n"] = "letter";
  self["1"] = "digit"; self["7"] = "digit"; self[" "] = "space"; self["+"] = "sign"; self["("] = "sign";
  return self;
}

function source(length) {
  letters = alphabet();
  text = listCreate();
  seed = 11;
  while (text.length < length) {
    seed = seed * 75 + 74;
    seed = seed - seed / 65537 * 65537;
    push(text, letters[seed - seed / letters.length * letters.length]);
  }
  push(text, " ");
  return text;
}

function token(kind, text) {
  self = new();
  self.kind = kind;
  self.text = text;
  return self;
}

function lex(text, classOf) {
  tokens = listCreate();
  at = 0;
  while (at < text.length) {
    kind = classOf[text[at]];
    word = text[at];
    at = at + 1;
    if (kind == "space") {
      continue;
    }
    while (kind != "sign" && classOf[text[at]] == kind) {
      word = word + text[at];
      at = at + 1;
    }
    if (word == "if" || word == "do" || word == "in" || word == "fn") {
      kind = "keyword";
    }
    push(tokens, token(kind, word));
  }
  return tokens;
}

function work() {
  tokens = lex(source(600000), classes());
  counts = new();
  counts["letter"] = 0; counts["digit"] = 0; counts["sign"] = 0; counts["keyword"] = 0;
  repeated = 0;
  i = 1;
  while (i < tokens.length) {
    counts[tokens[i].kind] = counts[tokens[i].kind] + 1;
    if (tokens[i].text == tokens[i - 1].text) {
      repeated = repeated + 1;
    }
    i = i + 1;
  }
  return counts["letter"] + " " + counts["digit"] + " " + counts["keyword"] + " " + repeated;
}

// Output: "checksum <value>" once, then "round <n> <nanoseconds> ns" for each round.
function main() {
  round = 1;
  expected = 0;
  while (round <= 20) {
    start = nanoTime();
    result = work();
    elapsed = nanoTime() - start;
    if (round == 1) {
      expected = result;
      println("checksum " + result);
    }
    if (result != expected) {
      println("MISMATCH in round " + round + ": " + result);
    }
    println("round " + round + " " + elapsed + " ns");
    round = round + 1;
  }
}
