#include "report/view.h"

const struct view soak_view = {0};
