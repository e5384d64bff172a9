#include "shader_vm/evaluate.h"

namespace tessera::vm {

uint32_t fold(Op op, uint32_t a, uint32_t b, uint32_t c, int32_t imm) { return evaluate(op, a, b, c, imm); }

}  // namespace tessera::vm
