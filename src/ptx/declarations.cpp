#include "ptx/declarations.h"

#include <fmt/format.h>

#include <bit>

#include "ptx/constants.h"

namespace heddle::ptx {
namespace {

constexpr std::uint64_t kMaxVariableBytes = std::uint64_t{1} << 40;

// `name`, `generic(name)`, and either with an offset.
Relocation parseAddress(Lexer& lexer, const Names& moduleNames) {
  const bool generic = lexer.accept("generic");
  if (generic) lexer.expect("(");
  const auto found = moduleNames.find(lexer.peek().text);
  if (found == moduleNames.end()) lexer.failExpecting("the name of a variable or function");
  lexer.take();
  if (generic) lexer.expect(")");
  Relocation relocation{.target = found->second.index};
  if (generic) relocation.kind = Relocation::Kind::GenericVariable;
  if (found->second.kind == Operand::Kind::Function) relocation.kind = Relocation::Kind::Function;
  if (lexer.at("+") || lexer.at("-")) relocation.addend = parseInteger(lexer);
  return relocation;
}

void parseInitialValue(Lexer& lexer, Type type, const Names& moduleNames, Variable& variable) {
  const unsigned bytes = (bitsOf(type) + 7) / 8;
  std::uint64_t bits = 0;
  std::optional<Relocation> relocation;
  if (lexer.at(Token::Kind::Name)) {
    relocation = parseAddress(lexer, moduleNames);
  } else {
    bits = constantBits(parseConstant(lexer), type);
    if (lexer.accept("(")) {  // 0xFF00(name) picks one byte of an address.
      relocation = parseAddress(lexer, moduleNames);
      relocation->firstByte = std::countr_zero(bits) / 8 % 8;
      lexer.expect(")");
      bits = 0;
    }
  }
  if (relocation) {
    relocation->offset = variable.initialBytes.size();
    relocation->bytes = std::min(bytes, 8U - relocation->firstByte);
    variable.relocations.push_back(*relocation);
  }
  for (unsigned i = 0; i < bytes; ++i, bits >>= 8) variable.initialBytes.push_back(bits & 0xFF);
}

// `strides` gives the bytes that a brace at each depth covers; what it leaves out is zero.
void parseInitialiser(Lexer& lexer, Type type, std::span<const std::uint64_t> strides,
                      const Names& moduleNames, Variable& variable) {
  if (!lexer.accept("{")) return parseInitialValue(lexer, type, moduleNames, variable);
  if (strides.empty()) lexer.fail("this initialiser has too many braces");
  const size_t start = variable.initialBytes.size();
  for (size_t item = 0; !lexer.accept("}"); ++item) {
    if (item > 0) lexer.expect(",");
    if (item > 0 && lexer.at("{") && strides.size() > 1) {
      variable.initialBytes.resize(start + item * strides[1]);
    }
    parseInitialiser(lexer, type, strides.subspan(1), moduleNames, variable);
  }
}

}  // namespace

Element parseElement(Lexer& lexer) {
  Element element;
  std::optional<Type> type;
  bool describesPointee = false;
  while (lexer.at(Token::Kind::Word)) {
    const std::string_view word = lexer.peek().text.substr(1);
    if (lexer.accept(".align")) {
      const std::uint64_t alignment = parseCount(lexer, 1 << 20);
      if (!std::has_single_bit(alignment)) lexer.fail("an alignment must be a power of two");
      if (!describesPointee) element.alignment = alignment;
    } else if (lexer.accept(".attribute")) {
      lexer.expect("(");
      lexer.expect(".managed");
      lexer.expect(")");
      element.managed = true;
    } else if (lexer.accept(".v2") || lexer.accept(".v4")) {
      element.length = word[1] - '0';
    } else if (lexer.accept(".ptr")) {
      describesPointee = true;
    } else if (describesPointee && findName<Space>(kSpaceNames, word)) {
      lexer.take();
    } else if (type = findName<Type>(kTypeNames, word); type) {
      lexer.take();
    } else {
      lexer.fail(fmt::format("the type '.{}' is not supported", word));
    }
  }
  if (!type) lexer.failExpecting("a type");
  element.type = *type;
  element.bytes = element.length * ((bitsOf(*type) + 7) / 8);
  element.alignment = std::max(element.alignment, element.bytes);
  return element;
}

Variable parseVariable(Lexer& lexer, std::string_view name, Space space, const Element& element,
                       const Names& moduleNames) {
  Variable variable{.name = std::string(name),
                    .space = space,
                    .alignment = element.alignment,
                    .elementBytes = element.bytes,
                    .managed = element.managed};
  std::vector<std::uint64_t> strides;
  while (lexer.accept("[")) {
    if (strides.size() > 32) lexer.fail("this array has too many dimensions");
    strides.push_back(lexer.at("]") ? 0 : parseCount(lexer, kMaxVariableBytes));
    lexer.expect("]");
  }
  const bool unsized = !strides.empty() && strides.front() == 0;
  strides.push_back(element.bytes);
  for (size_t i = strides.size() - 1; i-- > 0;) {
    if (strides[i] != 0 && strides[i + 1] > kMaxVariableBytes / strides[i]) {
      lexer.fail(fmt::format("'{}' is too large", name));
    }
    strides[i] *= strides[i + 1];
  }
  variable.bytes = strides.front();
  if (lexer.accept("=")) {
    parseInitialiser(lexer, element.type, strides, moduleNames, variable);
    if (unsized) variable.bytes = variable.initialBytes.size();
    if (variable.initialBytes.size() > variable.bytes) {
      lexer.fail(fmt::format("'{}' has too many initial values", name));
    }
  }
  return variable;
}

}  // namespace heddle::ptx
