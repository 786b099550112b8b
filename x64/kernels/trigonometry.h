// Sines and cosines, to little more than half an ulp. See math_functions.cpp for results next to zero.
#pragma once

namespace minispot {

double table_sine(double angle);
double table_cosine(double angle);

}  // namespace minispot
