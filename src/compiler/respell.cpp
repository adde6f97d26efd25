// Two habits of nvcc's dialect are below the parser, so they are mended in the text, guided by
// Clang's raw lexer, which knows comments and strings and sees inside macro definitions:
//
//   kernel << <grid, block >> >(x);          kernel <<< grid, block >>> (x);
//   asm("mov.u32 %0, %laneid;" : "=r"(x));   asm("mov.u32 %0, %%laneid;" : "=r"(x));
#include "compiler/respell.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <span>
#include <vector>

namespace heddle::compiler {
namespace {

using llvm::StringRef;
using Tokens = std::span<const StringRef>;

struct Edit {
  StringRef original;  // A part of the source.
  std::string replacement;
};

std::vector<StringRef> tokenise(StringRef source) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = language.CUDA = true;
  language.LineComment = language.RawStringLiterals = true;
  clang::Lexer lexer({}, language, source.begin(), source.begin(), source.end());
  std::vector<StringRef> tokens;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    tokens.emplace_back(lexer.getBufferLocation() - token.getLength(), token.getLength());
  }
  return tokens;
}

int nestingChange(StringRef token) {
  if (token == "(" || token == "[" || token == "{") return 1;
  return token == ")" || token == "]" || token == "}" ? -1 : 0;
}

// The leading tokens that spell three of `angle` together; none if they don't.
Tokens launchBracket(Tokens tokens, char angle) {
  std::size_t angles = 0;
  for (std::size_t i = 0; i < tokens.size() && tokens[i].ltrim(angle).empty(); ++i) {
    angles += tokens[i].size();
    if (angles == 3) return tokens.first(i + 1);
  }
  return {};
}

// Moves the spaces and comments inside a bracket to after it.
void joinBracket(Tokens bracket, std::vector<Edit>& edits) {
  if (bracket.size() == 1) return;
  std::string joined(3, bracket.front().front());
  for (std::size_t i = 1; i < bracket.size(); ++i) {
    joined.append(bracket[i - 1].end(), bracket[i].begin());
  }
  edits.push_back({{bracket.front().data(), joined.size()}, joined});
}

// The closing bracket is the first that stands outside parentheses, just before the arguments.
void mendLaunch(Tokens tokens, std::vector<Edit>& edits) {
  const Tokens open = launchBracket(tokens, '<');
  if (open.empty()) return;
  joinBracket(open, edits);
  int depth = 0;
  for (Tokens rest = tokens.subspan(open.size()); !rest.empty(); rest = rest.subspan(1)) {
    depth += nestingChange(rest.front());
    if (depth < 0 || rest.front() == ";" || !launchBracket(rest, '<').empty()) return;
    const Tokens close = launchBracket(rest, '>');
    const bool anglesFollow = rest.size() > close.size() && rest[close.size()].starts_with(">");
    if (depth == 0 && !close.empty() && !anglesFollow) {
      joinBracket(close, edits);
      return;
    }
  }
}

// Whether the text after a % names a PTX register, as opposed to an operand (%0, %[name]) or an
// operand with one of the host's modifiers (%k0).
bool namesRegister(StringRef text) {
  if (text.size() < 2 || !(llvm::isAlpha(text[0]) || text[0] == '_')) return false;
  const bool operandFollows = llvm::isDigit(text[1]) || text[1] == '[';
  return !operandFollows || !StringRef("abchklnqwxzHPV").contains(text[0]);
}

void escapeRegisters(StringRef literal, std::vector<Edit>& edits) {
  for (std::size_t at = literal.find('%'); at != StringRef::npos; at = literal.find('%', at + 2)) {
    if (namesRegister(literal.substr(at + 1))) edits.push_back({literal.substr(at, 1), "%%"});
  }
}

// `tokens` follow the keyword. In a statement with no operands, % is an ordinary character.
void mendAssembly(Tokens tokens, std::vector<Edit>& edits) {
  if (!tokens.empty() && tokens.front().trim('_') == "volatile") tokens = tokens.subspan(1);
  if (tokens.empty() || tokens.front() != "(") return;
  int depth = 0;
  for (std::size_t end = 0; end < tokens.size() && tokens[end] != ";"; ++end) {
    depth += nestingChange(tokens[end]);
    if (depth == 0) return;
    if (depth > 1 || (tokens[end] != ":" && tokens[end] != "::")) continue;
    for (const StringRef token : tokens.first(end)) {
      if (token.ends_with("\"")) escapeRegisters(token, edits);
    }
    return;
  }
}

}  // namespace

std::optional<std::string> respell(StringRef source) {
  const std::vector<StringRef> tokens = tokenise(source);
  std::vector<Edit> edits;
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    const StringRef previous = tokens[i - 1];
    const Tokens rest = Tokens(tokens).subspan(i);
    if (previous == "asm" || previous == "__asm" || previous == "__asm__") {
      mendAssembly(rest, edits);
    } else if (previous != "operator" && !previous.starts_with("<")) {  // operator<< <T>
      mendLaunch(rest, edits);
    }
  }
  if (edits.empty()) return std::nullopt;

  std::ranges::sort(edits, {}, [](const Edit& edit) { return edit.original.begin(); });
  std::string result;
  const char* copied = source.begin();
  for (const Edit& edit : edits) {
    result.append(copied, edit.original.begin()).append(edit.replacement);
    copied = edit.original.end();
  }
  return result.append(copied, source.end());
}

}  // namespace heddle::compiler
