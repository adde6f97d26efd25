// Runs the wrapper with -show, which Open MPI's and MPICH's both know.
#include "compiler/mpi_wrapper.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include "compiler/failure.h"

namespace heddle::compiler {

llvm::Expected<std::string> askMpiWrapper(const std::string& wrapper) {
  const auto program = llvm::sys::findProgramByName(wrapper);
  if (!program || !llvm::sys::fs::can_execute(*program)) {
    return failure("-ccbin: cannot find '" + wrapper + "'; is MPI installed?");
  }
  llvm::SmallString<128> output;
  if (const auto error = llvm::sys::fs::createTemporaryFile("heddle-mpi", "txt", output)) {
    return failure("cannot make a temporary file: " + error.message());
  }
  const llvm::FileRemover remover(output);
  const int status = llvm::sys::ExecuteAndWait(*program, {*program, "-show"}, std::nullopt,
                                               {std::nullopt, output.str(), std::nullopt});
  const auto text = llvm::MemoryBuffer::getFile(output);
  if (status != 0 || !text) return failure("-ccbin: '" + wrapper + " -show' failed");
  return (*text)->getBuffer().str();
}

}  // namespace heddle::compiler
