// Every primitive operation, in one list that drives the enum, the printer and the passes' tables.
// The comments are the definitions: every back end gives exactly these bits. a, b, c... are the arguments.
#pragma once

#include <cstdint>

namespace tessera::vm {

// What an operation does besides computing its result.
enum class Effect : uint8_t {
    None,     // A function of its arguments and of memory that no kernel is writing. Free to move or merge.
    Reads,    // Reads memory that this kernel writes: keeps its order among the writes, dies if unused.
    Writes,   // Always stays, in order.
    Control,  // Shapes control flow.
};

// X(name, effect)
// clang-format off
#define TESSERA_VM_OPS(X)                                                                                    \
    X(Const, None)          /* imm's bits in every lane; a Mask is 0 or -1; a Scalar is imm sign-extended */ \
    X(LaneIndex, None)      /* I32: 0 to 15 */                                                               \
                                                                                                             \
    /* F32: IEEE 754, rounded to nearest, denormals flushed. Which NaN results is not defined. */            \
    X(FAdd, None) X(FSub, None) X(FMul, None) X(FDiv, None) X(FSqrt, None)                                   \
    X(FMulAdd, None)        /* a * b + c, rounded once */                                                    \
    X(FMulSub, None)        /* a * b - c, rounded once */                                                    \
    X(FNegMulAdd, None)     /* c - a * b, rounded once */                                                    \
    X(FMin, None)           /* a < b ? a : b, so b if either is NaN */                                       \
    X(FMax, None)           /* a > b ? a : b, so b if either is NaN */                                       \
    X(FAbs, None) X(FNeg, None)                                                                              \
    X(FFloor, None) X(FCeil, None)                                                                           \
    X(FRound, None)         /* to nearest, ties to even */                                                   \
    X(FEq, None) X(FLt, None) X(FLe, None) /* Mask; false for NaN */                                         \
    X(FNe, None)            /* Mask; true for NaN */                                                         \
                                                                                                             \
    X(Truncate, None)       /* F32 to I32 toward zero; NaN and overflow give INT32_MIN */                    \
    X(RoundToInt, None)     /* the same, to nearest, ties to even */                                         \
    X(ToFloat, None)        /* I32 to F32 */                                                                 \
    X(Bitcast, None)        /* between F32 and I32, for free; see floatBits() for NaN and denormals */       \
                                                                                                             \
    /* I32: wrapping. A shift count is unsigned, and 32 or more shifts every bit out. */                     \
    X(IAdd, None) X(ISub, None) X(IMul, None) X(IMin, None) X(IMax, None) X(UMin, None)                      \
    X(And, None) X(Or, None) X(Xor, None)                                                                    \
    X(AndNot, None)         /* a & ~b */                                                                     \
    X(Shl, None) X(Shr, None) X(Sar, None)                                                                   \
    X(IEq, None) X(ILt, None) X(ULt, None) /* Mask */                                                        \
                                                                                                             \
    /* An I32 as two 16-bit halves or four bytes. */                                                         \
    X(Add16, None) X(Sub16, None) X(Mul16, None) /* wrapping */                                              \
    X(MulHighU16, None)     /* a * b >> 16, unsigned */                                                      \
    X(MulRound16, None)     /* (a * b + 0x4000) >> 15, signed, wrapping */                                   \
    X(Min16, None) X(Max16, None) /* signed */                                                               \
    X(Shl16, None) X(Shr16, None) /* by imm, below 16 */                                                     \
    X(SubSatU16, None) X(AddSatU8, None) /* saturating */                                                    \
    X(Dot16, None)          /* a.low * b.low + a.high * b.high, signed, wrapping to 32 bits */               \
    X(DotU8S8, None)        /* each half: the dot product of a's unsigned and b's signed bytes, saturated */ \
    X(ShuffleBytes, None)   /* byte k is a's byte number (imm's byte k), or zero where that is 0x80 */       \
                                                                                                             \
    X(MaskAnd, None) X(MaskOr, None) X(MaskXor, None) X(MaskNot, None)                                       \
    X(MaskAndNot, None)     /* a & ~b */                                                                     \
    X(Select, None)         /* a ? b : c, for F32 or I32 */                                                  \
    X(QuadShuffle, None)    /* lane k of each group of four takes its lane (imm >> 2k & 3); F32 or I32 */    \
                                                                                                             \
    /* Scalar: one 64-bit integer or address for each item. */                                               \
    X(Argument, None)       /* the kernel's argument number imm, plus imm2 bytes for each item before */     \
    X(SAdd, None)           /* a + b */                                                                      \
    X(SAnd, None) X(SShl, None) X(SShr, None) /* with imm */                                                 \
    X(SLoad, None)          /* imm2 bytes (1, 2, 4 or 8) at a + imm, zero-extended */                        \
                                                                                                             \
    /* Memory, F32 or I32 unless said. Addresses need no alignment, and keeping them in bounds is the */     \
    /* job of whoever emits the op, in every lane, active or not. */                                         \
    X(Splat, None)          /* the word at a + imm, in every lane */                                         \
    X(Load, None)           /* 16 words at a + imm */                                                        \
    X(LoadQuads, None)      /* 4 words at each of a + imm, b + imm, c + imm and d + imm */                   \
    X(Gather, None)         /* the word at a + imm + b, where b is a non-negative I32 */                     \
    X(GatherRow, None)      /* 4 Results: the words from a + imm + b on; may read all 16 bytes */            \
    X(GatherGrid, None)     /* I32: the word at point c of Grid number b in the array at a + imm */          \
    X(GatherGrid2x2, None)  /* 4 Results: the same at c, (d.x, c.y), (c.x, d.y) and d */                     \
    X(Result, None)         /* result number imm of a */                                                     \
    X(Reload, Reads) X(ReloadQuads, Reads) /* Load and LoadQuads, of memory that this kernel writes */       \
    X(LoadMask, Reads)      /* Mask: 16 bits at a + imm, lane 0 lowest */                                    \
    X(Store, Writes)        /* b's lanes where Mask c is set, to the 16 words at a + imm */                  \
    X(StoreQuads, Writes)   /* e's lanes where Mask f is set, to where LoadQuads reads; quads may alias */   \
    X(StoreRows, Writes)    /* each lane's b, c, d and e, to 4 words at a + imm + lane * imm2 */             \
    X(StoreMask, Writes)    /* Mask b, to 16 bits at a + imm */                                              \
    X(LoadLocal, Reads)     /* word number imm + a of the lane's own locals; a is an I32 */                  \
    X(StoreLocal, Writes)   /* b to the same place, where Mask c is set */                                   \
                                                                                                             \
    /* Control flow; Program has the rules. */                                                               \
    X(If, Control)          /* what stands before the matching EndIf may be skipped if Mask a is empty */    \
    X(EndIf, Control)                                                                                        \
    X(Loop, Control)        /* followed at once by its Phis */                                               \
    X(Phi, Control)         /* a in the first round, then the round before's b; F32, I32 or Mask */          \
    X(Repeat, Control)      /* ends a Loop, which goes round again if Mask a has any lane */                 \
    X(AbortIf, Writes)      /* if Mask a has any lane, the run stops and reports failure */                  \
                                                                                                             \
    /* The open ends of a program that is yet to be inlined. No back end sees them. */                       \
    X(Import, None)         /* the host's value number imm */                                                \
    X(Export, Writes)       /* hands a to the host as number imm */                                          \
    X(Tuple, None)          /* bundles arguments for a Call */                                               \
    X(Call, None)           /* imm2 Results of the host's function number imm */
// clang-format on

enum class Op : uint8_t {
#define TESSERA_VM_OP_ENUMERATOR(name, effect) name,
    TESSERA_VM_OPS(TESSERA_VM_OP_ENUMERATOR)
#undef TESSERA_VM_OP_ENUMERATOR
};

constexpr Effect effectOf(Op op) {
#define TESSERA_VM_OP_EFFECT(name, effect) Effect::effect,
    constexpr Effect kEffects[] = {TESSERA_VM_OPS(TESSERA_VM_OP_EFFECT)};
#undef TESSERA_VM_OP_EFFECT
    return kEffects[static_cast<int>(op)];
}

}  // namespace tessera::vm
