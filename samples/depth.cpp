#include "scenes/depth.h"
#include "window.h"

int main() { return samples::showInWindow<samples::DepthScene>("depth"); }
