// Bounds on what one shader may cost in stack, time and memory. docs/glsl.md lists them for users.
#pragma once

namespace tessera::glsl {

// Everything that recurses is counted against one of these, so that a 128 KiB stack is enough.
constexpr int kMaxNesting = 128;         // Parentheses, operators and statements inside each other.
constexpr int kMaxInlinedNesting = 192;  // The same, once every call is replaced by its function's body.
constexpr int kMaxMacroNesting = 64;     // Macro calls inside the arguments of macro calls.
constexpr int kMaxStructNesting = 16;

constexpr int kMaxTokenLength = 1024;
constexpr int kMaxMacroTokens = 1 << 20;  // Tokens handled by all the macro expansions of a shader.
constexpr int kMaxListLength = 1024;      // Members of a struct, parameters, overloads of one name.
constexpr int kMaxWarnings = 100;

constexpr int kMaxVariableWords = 1 << 14;  // Scalar components in one variable.
constexpr int kMaxLiveWords = 1 << 18;      // In all the variables that exist at one time.
constexpr int kMaxLocalWords = 1 << 15;     // In all of a stage's arrays that are kept in memory.
constexpr int kMaxInstructions = 1 << 18;   // In one stage, after inlining and unrolling.
constexpr int kMaxLookups = 1 << 11;        // Likewise. In a draw, each becomes hundreds of instructions.
constexpr int kMaxLoweringSteps = 1 << 22;  // Bounds the work on code that emits no instructions.

}  // namespace tessera::glsl
