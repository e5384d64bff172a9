// The one door into the core library, and the macro that makes a front's functions.
#pragma once

#define TESSERA_EXPORT extern "C" __attribute__((visibility("default")))

// eglGetProcAddress under a name that no other driver or tracer defines, so that it cannot be interposed.
TESSERA_EXPORT void (*eglGetProcAddressTESSERA(const char* name))();

// Defines a row of a function list. The address is looked up at load, and a call costs one indirect jump.
#define TESSERA_FORWARD(Result, name, implementation, parameters, arguments)                             \
    static const auto name##InCore = reinterpret_cast<decltype(&name)>(eglGetProcAddressTESSERA(#name)); \
    TESSERA_EXPORT Result name parameters { return name##InCore arguments; }
