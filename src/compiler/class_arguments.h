// Passes objects with their own copy constructors or destructors to device functions as C++
// requires.
#pragma once

#include <clang/AST/ASTConsumer.h>

#include <memory>

namespace clang {
class CodeGenerator;
}

namespace heddle::compiler {

// For the device pass. It must come after `generator` among the consumers.
std::unique_ptr<clang::ASTConsumer> makeClassArgumentsConsumer(clang::CodeGenerator& generator);

}  // namespace heddle::compiler
