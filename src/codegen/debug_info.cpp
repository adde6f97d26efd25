// One call of a general entry runs one set of lanes, so what the variables say holds throughout it.
#include "codegen/debug_info.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DIBuilder.h>

#include "codegen/general_abi.h"
#include "codegen/observe/events.h"

namespace heddle::codegen {
namespace {

constexpr unsigned kWordBits = 32;

class Describer {
 public:
  Describer(Function& entry, const ptx::Module& source, const ptx::Function& kernel)
      : entry_(entry),
        source_(source),
        sites_(ptx::findResources(source, kernel).sites()),
        info_(*entry.getParent()) {
    const ptx::SourceLocation start =
        sites_.empty() ? ptx::SourceLocation{} : sites_[0].instruction->source;
    DIFile* file = fileOf(start.file);
    info_.createCompileUnit(dwarf::DW_LANG_C, file, "heddle", false, "", 0);
    const std::string signature = demangle(kernel.name);
    scope_ =
        info_.createFunction(file, StringRef(signature).rsplit('(').first, "", file, start.line,
                             info_.createSubroutineType(info_.getOrCreateTypeArray({})), start.line,
                             DINode::FlagZero, DISubprogram::SPFlagDefinition);
    word_ = info_.createBasicType("unsigned int", kWordBits, dwarf::DW_ATE_unsigned);
  }

  void run() {
    entry_.setSubprogram(scope_);
    entry_.getParent()->addModuleFlag(Module::Warning, "Debug Info Version",
                                      DEBUG_METADATA_VERSION);
    for (Instruction& each : instructions(entry_)) {
      if (const DebugLoc site = each.getDebugLoc())
        each.setDebugLoc(site.getLine() != 0 ? lineOf(siteOf(site)) : DebugLoc());
    }
    addVariables();
    info_.finalize();
  }

 private:
  DIFile* fileOf(std::uint32_t number) {
    return info_.createFile(number < source_.files.size() ? source_.files[number] : "unknown", "");
  }

  DebugLoc lineOf(std::uint32_t site) {
    const auto [file, line] = sites_[site].instruction->source;
    if (line == 0) return {};
    return DILocation::get(entry_.getContext(), line, 0,
                           info_.createLexicalBlockFile(scope_, fileOf(file)));
  }

  DIType* createDim3() {
    SmallVector<Metadata*> members;
    for (const char* axis : {"x", "y", "z"}) {
      members.push_back(info_.createMemberType(scope_, axis, nullptr, 0, kWordBits, 0,
                                               members.size() * kWordBits, DINode::FlagZero,
                                               word_));
    }
    return info_.createStructType(scope_, "dim3", nullptr, 0, members.size() * kWordBits, 0,
                                  DINode::FlagZero, nullptr, info_.getOrCreateArray(members));
  }

  void addVariables() {
    IRBuilder<> builder(entry_.getEntryBlock().getTerminator());
    DIType* dim3 = createDim3();
    const auto define = [&](StringRef name, ArrayRef<Value*> words) {
      AllocaInst* storage =
          builder.CreateAlloca(ArrayType::get(builder.getInt32Ty(), words.size()));
      for (auto [index, word] : enumerate(words))
        builder.CreateStore(word, builder.CreateConstGEP1_32(word->getType(), storage, index),
                            true);
      info_.insertDeclare(storage,
                          info_.createAutoVariable(scope_, name, nullptr, 0,
                                                   words.size() == 1 ? word_ : dim3, true),
                          info_.createExpression(),
                          DILocation::get(entry_.getContext(), 0, 0, scope_),
                          builder.GetInsertPoint());
    };
    const auto load = [&](unsigned argument, size_t offset) -> Value* {
      return builder.CreateLoad(
          builder.getInt32Ty(),
          builder.CreatePtrAdd(entry_.getArg(argument), builder.getInt64(offset)));
    };
    const auto loadDim3 = [&](size_t offset) {
      return std::array{load(0, offset), load(0, offset + 4), load(0, offset + 8)};
    };
    const auto shape = loadDim3(offsetof(BlockContext, blockDim));
    Value* lanes = entry_.getArg(3);
    Value* first = load(1, offsetof(WarpState, firstThread));
    Value* thread = builder.CreateAdd(
        first, builder.CreateBinaryIntrinsic(Intrinsic::cttz, lanes, builder.getFalse()));
    Value* row = builder.CreateUDiv(thread, shape[0]);
    define("blockIdx", loadDim3(offsetof(BlockContext, blockIdx)));
    define("warp", builder.CreateUDiv(first, builder.getInt32(kWarpLanes)));
    define("activeLanes", lanes);
    define("threadIdx", {builder.CreateURem(thread, shape[0]), builder.CreateURem(row, shape[1]),
                         builder.CreateUDiv(row, shape[1])});
    define("blockDim", shape);
    define("gridDim", loadDim3(offsetof(BlockContext, gridDim)));
  }

  Function& entry_;
  const ptx::Module& source_;
  std::vector<ptx::Site> sites_;
  DIBuilder info_;
  DISubprogram* scope_ = nullptr;
  DIType* word_ = nullptr;
};

}  // namespace

void describeForDebugger(Function& entry, const ptx::Module& source, const Request& request) {
  Describer(entry, source, *source.findFunction(request.kernel)).run();
}

}  // namespace heddle::codegen
