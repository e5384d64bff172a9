// The x86 instructions that kernels are made of, and what operands each accepts.
#pragma once

#include <cstdint>

namespace tessera::vm::jit::x86 {

// Which of the first three sources may be in memory. At most one is.
constexpr unsigned kMemoryA = 1;
constexpr unsigned kMemoryB = 2;
constexpr unsigned kMemoryC = 4;
constexpr unsigned kCommutes = kMemoryA | kMemoryB;
constexpr unsigned kMemoryAny = kCommutes | kMemoryC;
// Works on 32-bit lanes, so under AVX-512 it takes a write mask and a broadcast operand.
constexpr unsigned kLanewise = 8;
// The first source is a place in memory, and not the value there.
constexpr unsigned kAddress = 16;
// The result is a vector, unless one of these says otherwise. Under AVX2 a mask is a vector.
constexpr unsigned kToMask = 32;
constexpr unsigned kToGeneral = 64;
constexpr unsigned kNoResult = 128;

// clang-format off
// X(name, mnemonic, traits): those that are spelled `mnemonic result, a, b` under AVX2 and AVX-512 alike.
#define TESSERA_X86_BINARY_OPCODES(X)                                                             \
    X(FAdd, vaddps, kCommutes | kLanewise)        X(FSub, vsubps, kMemoryB | kLanewise)           \
    X(FMul, vmulps, kCommutes | kLanewise)        X(FDiv, vdivps, kMemoryB | kLanewise)           \
    X(FMin, vminps, kMemoryB | kLanewise)         X(FMax, vmaxps, kMemoryB | kLanewise)           \
    X(IAdd, vpaddd, kCommutes | kLanewise)        X(ISub, vpsubd, kMemoryB | kLanewise)           \
    X(IMul, vpmulld, kCommutes | kLanewise)       X(UMin, vpminud, kCommutes | kLanewise)         \
    X(IMin, vpminsd, kCommutes | kLanewise)       X(IMax, vpmaxsd, kCommutes | kLanewise)         \
    X(Shl, vpsllvd, kMemoryB | kLanewise)         X(Shr, vpsrlvd, kMemoryB | kLanewise)           \
    X(Sar, vpsravd, kMemoryB | kLanewise)                                                         \
    X(Add16, vpaddw, kCommutes)                   X(Sub16, vpsubw, kMemoryB)                      \
    X(Mul16, vpmullw, kCommutes)                  X(MulHighU16, vpmulhuw, kCommutes)              \
    X(MulRound16, vpmulhrsw, kCommutes)                                                           \
    X(Min16, vpminsw, kCommutes)                  X(Max16, vpmaxsw, kCommutes)                    \
    X(AddSatU8, vpaddusb, kCommutes)              X(SubSatU16, vpsubusw, kMemoryB)                \
    X(Dot16, vpmaddwd, kCommutes)                 X(DotU8S8, vpmaddubsw, kMemoryB)

// X(name, traits): the rest. a, b and c are the sources.
#define TESSERA_X86_OTHER_OPCODES(X)                                                              \
    X(Flow, kNoResult)                            /* If, Loop and so on */                        \
    X(Enter, 0)                                   /* results: the arguments, the item count */    \
    X(Abort, kNoResult)                           /* if the last test found a lane */             \
                                                                                                  \
    X(Zero, 0)                                                                                    \
    X(Load, kAddress)                             X(Copy, kMemoryA)                               \
    X(Store, kAddress | kNoResult)                X(BroadcastByte, kAddress)                      \
    X(InsertQuad, kMemoryB)                       /* a with b as its quad number imm */           \
    X(ExtractQuad, 0)                             X(StoreQuad, kAddress | kNoResult)              \
    X(ShuffleQuad, kMemoryA)                      X(ShuffleTwo, kMemoryB)                         \
    X(UnpackLow, kMemoryB)                        X(UnpackHigh, kMemoryB)                         \
    X(ShuffleBytes, kMemoryB)                                                                     \
    X(Gather, 0)                                  /* result, temporary mask, address, offsets */  \
    X(Scatter, kNoResult)                         /* address, offsets, words, mask */             \
    X(FetchGrid, 0)                               /* see GridFetch */                             \
                                                                                                  \
    X(FSqrt, kMemoryA | kLanewise)                X(Round, kMemoryA | kLanewise)                  \
    X(Truncate, kMemoryA | kLanewise)             X(RoundToInt, kMemoryA | kLanewise)             \
    X(ToFloat, kMemoryA | kLanewise)                                                              \
    X(FMulAdd, kMemoryAny | kLanewise)            X(FMulSub, kMemoryAny | kLanewise)              \
    X(FNegMulAdd, kMemoryAny | kLanewise)                                                         \
    X(And, kCommutes | kLanewise)                 X(Or, kCommutes | kLanewise)                    \
    X(Xor, kCommutes | kLanewise)                 X(NotAnd, kMemoryB | kLanewise)  /* ~a & b */   \
    X(Ternary, kMemoryAny | kLanewise)            /* imm is the truth table */                    \
    X(ShlBy, 0) X(ShrBy, 0) X(SarBy, 0)           X(Shl16By, 0) X(Shr16By, 0)                     \
    X(Blend, kMemoryB | kLanewise)                /* c ? b : a */                                 \
                                                                                                  \
    X(CompareFloat, kMemoryB | kLanewise | kToMask)                                               \
    X(CompareSigned, kMemoryB | kLanewise | kToMask)                                              \
    X(CompareUnsigned, kMemoryB | kLanewise | kToMask)                                            \
    X(Equal, kCommutes)                           X(Greater, kMemoryB)  /* AVX2's compares */     \
    X(MaskConstant, kToMask)                      X(MaskNot, kToMask)                             \
    X(MaskAnd, kToMask) X(MaskOr, kToMask)        X(MaskXor, kToMask) X(MaskNotAnd, kToMask)      \
    X(MaskShr, kToMask)                           X(MaskBits, kToGeneral)                         \
    X(LoadMask, kAddress | kToMask)               X(StoreMask, kAddress | kNoResult)              \
    X(TestMasks, kNoResult)                       /* sets the flags from a | b; one mask in AVX2 */\
                                                                                                  \
    X(Immediate, kToGeneral)                      X(Lea, kAddress | kToGeneral)                   \
    X(LoadGeneral, kAddress | kToGeneral)         X(StoreGeneral, kAddress | kNoResult)           \
    X(AndGeneral, kToGeneral)                     X(ShlGeneral, kToGeneral)                       \
    X(ShrGeneral, kToGeneral)                     X(MulGeneral, kToGeneral)                       \
    X(TestGeneral, kNoResult)

enum class Opcode : uint8_t {
#define TESSERA_X86_ENUMERATOR(name, ...) name,
    TESSERA_X86_BINARY_OPCODES(TESSERA_X86_ENUMERATOR)
    TESSERA_X86_OTHER_OPCODES(TESSERA_X86_ENUMERATOR)
#undef TESSERA_X86_ENUMERATOR
};

inline constexpr uint8_t kTraits[] = {
#define TESSERA_X86_BINARY_TRAITS(name, mnemonic, traits) traits,
#define TESSERA_X86_OTHER_TRAITS(name, traits) traits,
    TESSERA_X86_BINARY_OPCODES(TESSERA_X86_BINARY_TRAITS)
    TESSERA_X86_OTHER_OPCODES(TESSERA_X86_OTHER_TRAITS)
#undef TESSERA_X86_BINARY_TRAITS
#undef TESSERA_X86_OTHER_TRAITS
};
// clang-format on

constexpr unsigned traitsOf(Opcode opcode) { return kTraits[static_cast<int>(opcode)]; }

// The frame begins, below its pointer, with a few vectors through which lanes reach general registers.
// Nothing stays in them from one IR instruction to the next. The program's locals lie further down.
constexpr int kStashVectors = 8;
constexpr int32_t stashOffset(int vector) { return (vector - kStashVectors) * 64; }

}  // namespace tessera::vm::jit::x86
