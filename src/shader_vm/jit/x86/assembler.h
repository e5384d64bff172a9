// Xbyak, with the kernel's register conventions and the differences between AVX2 and AVX-512.
#pragma once

#include <xbyak/xbyak.h>

#include "shader_vm/jit/x86/emitter.h"
#include "shader_vm/jit/x86/target.h"

namespace tessera::vm::jit::x86 {

// A vector register of any width.
using Vector = Xbyak::Ymm;

// The allocator's general registers in its numbering: those that a function need not preserve, those that
// it must, and last the scratch register. The frame pointer is rdx, where it arrives.
constexpr int kFirstPreserved = 7;

constexpr std::array<int, kGeneralRegisters + 1> kGeneralCodes{1, 6, 7,  8,  9,  10, 11,
                                                               3, 5, 12, 13, 14, 15, 0};

class Assembler : public Xbyak::CodeGenerator {
public:
    // With a buffer from outside, Xbyak leaves page protection alone.
    Assembler(std::span<uint8_t> buffer, Isa targetIsa)
        : CodeGenerator(buffer.size(), buffer.data()), isa_(targetIsa) {}

    Isa isa() const { return isa_; }
    bool isWide() const { return isa_ == Isa::Avx512; }
    int lanes() const { return vectorBytes(isa_) / 4; }

    static Vector vector(int reg, int bytes) {
        using Kind = Xbyak::Operand::Kind;
        return Vector(reg, bytes == 64 ? Kind::ZMM : bytes == 32 ? Kind::YMM : Kind::XMM, 8 * bytes);
    }
    Vector vector(int reg) const { return vector(reg, vectorBytes(isa_)); }
    Vector scratchVector() const { return vector(vectorRegisters(isa_)); }
    static Vector lowQuad(const Vector& of) { return vector(of.getIdx(), 16); }
    static Xbyak::Opmask mask(int reg) { return Xbyak::Opmask((reg + 1) % 8); }
    static Xbyak::Reg64 general(int reg) { return Xbyak::Reg64(kGeneralCodes[reg]); }
    Xbyak::RegExp frame(int32_t offset) const { return rdx + offset; }

    // For a Memory or Frame operand.
    Xbyak::RegExp placeOf(const jit::Operand& operand) const {
        if (operand.kind == jit::Operand::Kind::Frame) return frame(operand.offset);
        const Xbyak::RegExp place = general(operand.reg) + operand.offset;
        return operand.index == kNoValue ? place : place + general(operand.indexReg);
    }

    void bitAnd(const Vector& to, const Vector& a, const Xbyak::Operand& b) {
        isWide() ? vpandd(to, a, b) : vpand(to, a, b);
    }
    void bitOr(const Vector& to, const Vector& a, const Xbyak::Operand& b) {
        isWide() ? vpord(to, a, b) : vpor(to, a, b);
    }
    void bitXor(const Vector& to, const Vector& a, const Xbyak::Operand& b) {
        isWide() ? vpxord(to, a, b) : vpxor(to, a, b);
    }
    // Sets the zero flag if no bit is set in both.
    void testBits(const Vector& a, const Xbyak::Operand& b) {
        if (!isWide()) return vptest(a, b);
        vptestmd(k0, a, b);
        kortestw(k0, k0);
    }
    void insertQuad(const Vector& to, const Vector& a, const Xbyak::Operand& b, int quad) {
        const auto imm = static_cast<uint8_t>(quad);
        isWide() ? vinsertf32x4(to, a, b, imm) : vinsertf128(to, a, b, imm);
    }
    void extractQuad(const Xbyak::Operand& to, const Vector& from, int quad) {
        const auto imm = static_cast<uint8_t>(quad);
        isWide() ? vextractf32x4(to, from, imm) : vextractf128(to, from, imm);
    }

private:
    Isa isa_;
};

}  // namespace tessera::vm::jit::x86
