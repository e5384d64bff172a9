#include "scenes/clipping.h"
#include "window.h"

int main() { return samples::showInWindow<samples::ClippingScene>("clipping"); }
