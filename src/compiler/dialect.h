// Makes Clang's semantic analysis accept what nvcc's accepts.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
}

namespace heddle::compiler {

// The consumer must see the translation unit before the code generator does.
std::unique_ptr<clang::ASTConsumer> makeDialectConsumer();

}  // namespace heddle::compiler
