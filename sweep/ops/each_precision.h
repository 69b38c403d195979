/* Includes the file named by TEMPLATE once per precision, with NARROW the operands' scalar, WIDE
 * the reference's, and NAMED(f) standing for f_single or f_double. No include guard, on purpose. */

#define NARROW float
#define WIDE double
#define NAMED(name) name##_single
#include TEMPLATE
#undef NARROW
#undef WIDE
#undef NAMED

#define NARROW double
#define WIDE long double
#define NAMED(name) name##_double
#include TEMPLATE
#undef NARROW
#undef WIDE
#undef NAMED

#undef TEMPLATE
