#pragma once

#include "raster/state.h"
#include "shader_vm/values.h"

namespace tessera::raster {

// Whether `incoming` stands in this relation to `stored`.
template <vm::Word T>
vm::Mask emitCompare(Compare compare, T incoming, T stored) {
    switch (compare) {
        case Compare::Less: return incoming < stored;
        case Compare::Equal: return incoming == stored;
        case Compare::LessEqual: return incoming <= stored;
        case Compare::Greater: return incoming > stored;
        case Compare::NotEqual: return incoming != stored;
        case Compare::GreaterEqual: return incoming >= stored;
        default: return compare == Compare::Always;
    }
}

}  // namespace tessera::raster
