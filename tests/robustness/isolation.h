// Runs a test in a process of its own, under caps on memory and time. The suite's main process never calls
// the driver, so each test meets one that has not yet read its settings, compiled a kernel or begun a thread.
#pragma once

#include <gtest/gtest.h>

#include <functional>

#define ISOLATED_TEST(Suite, Name)                                      \
    void run##Suite##Name();                                            \
    TEST(Suite, Name) { EXPECT_TRUE(passesInChild(run##Suite##Name)); } \
    void run##Suite##Name()

namespace tessera::test {

// Fails if `body` fails an expectation, throws, crashes, hangs or passes a cap.
testing::AssertionResult passesInChild(const std::function<void()>& body);

// Makes a system call of this process fail, as a sandbox does: always, or if its third argument has `bits`.
void refuseSystemCall(int number, int error, unsigned bits = 0);

// Runs `body` on a new thread with that much stack, and waits for it.
void runOnStack(size_t bytes, const std::function<void()>& body);

// The folders under /proc of the driver's workers.
std::vector<std::string> workerFolders();

double cpuSeconds();

}  // namespace tessera::test
