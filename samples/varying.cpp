#include "scenes/varying.h"
#include "window.h"

int main() { return samples::showInWindow<samples::VaryingScene>("varying"); }
