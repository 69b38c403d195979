#include "report/view.h"

const struct view timers_view = {0};
