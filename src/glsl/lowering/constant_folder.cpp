#include "glsl/lowering/constant_folder.h"

#include "glsl/lowering/code_emitter.h"

namespace tessera::glsl {

struct ConstantFolder::Workspace {
    vm::Builder builder;
    Shader empty;
    StageLayout layout{empty};
    VariableStore variables{0};
    CodeEmitter emitter{layout, variables};
};

ConstantFolder::ConstantFolder() : workspace_(std::make_unique<Workspace>()) {}
ConstantFolder::~ConstantFolder() = default;

std::span<const int32_t> ConstantFolder::fold(const Expression& expression) {
    bits_.clear();
    for (vm::Id word : workspace_->emitter.evaluate(expression)) {
        const std::optional<int32_t> bits = constantBits(word);
        if (!bits) fail(expression.location, "this constant expression cannot be evaluated");
        bits_.push_back(*bits);
    }
    return bits_;
}

}  // namespace tessera::glsl
