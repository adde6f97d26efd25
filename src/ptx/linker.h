// Joins several PTX texts into one, as a linker joins objects.
#pragma once

#include <deque>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>

#include "ptx/statements.h"

namespace heddle::ptx {

struct LinkError : std::runtime_error {
  LinkError(const std::string& message, bool isSyntax)
      : std::runtime_error(message), isSyntax(isSyntax) {}
  bool isSyntax;
};

// Both methods throw a LinkError.
class Linker {
 public:
  // `name` is for messages.
  void add(std::string text, const std::string& name);
  [[nodiscard]] std::string link() const;

  struct Input {
    std::string name;
    std::string text;
    Statements statements;
  };

  struct Symbol {
    const Input* input = nullptr;
    const Statement* statement = nullptr;
  };

 private:
  std::deque<Input> inputs_;
  std::map<std::string_view, Symbol> shared_;  // The statement that speaks for each public name.
};

}  // namespace heddle::ptx
