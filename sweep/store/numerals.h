/* Numbers as a spreadsheet spells them in any country: 1,00E-05, 1.048.576, 1 234,5 or 5%. */
#ifndef STORE_NUMERALS_H
#define STORE_NUMERALS_H

#include "base/text.h"

/* Whether it has nothing that a number could not have. */
bool is_numeral(const char *text);

/* The decimal mark that a numeral proves its file to have: '.', ',' or, for 7 and 1,024, none. */
char decimal_mark_of(const char *numeral);

/* As C spells it. With no `mark`, one that needs it is XO_BAD_INPUT. */
xo_status plain_numeral(const char *numeral, char mark, struct phrase *plain);
/* From that spelling to digits alone. One that may have been rounded is XO_BAD_INPUT. */
xo_status whole_numeral(struct phrase *plain);

/* Zeros at the end count. */
int significant_digits(const char *plain);

#endif
