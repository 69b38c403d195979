#include "report/view.h"

const struct view startup_view = {0};
