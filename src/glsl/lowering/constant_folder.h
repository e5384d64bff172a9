#pragma once

#include <memory>
#include <vector>

#include "glsl/ast.h"

namespace tessera::glsl {

// Evaluates constant expressions by lowering them, so that each operation is written once and gives the
// same bits as it would at run time. While it lives, the thread is in the driver's floating-point mode.
class ConstantFolder {
public:
    ConstantFolder();
    ~ConstantFolder();
    ConstantFolder(const ConstantFolder&) = delete;
    ConstantFolder& operator=(const ConstantFolder&) = delete;

    // The bits of an expression whose operands are constants. They last until the next call.
    std::span<const int32_t> fold(const Expression& expression);

private:
    struct Workspace;
    std::unique_ptr<Workspace> workspace_;
    std::vector<int32_t> bits_;
};

}  // namespace tessera::glsl
