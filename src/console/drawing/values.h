/* A task's values for its component's arguments, made into words, input files and data sets. */
#ifndef LPCP_CONSOLE_DRAWING_VALUES_H
#define LPCP_CONSOLE_DRAWING_VALUES_H

#include "console/drawing/expansion.h"

bool values_pass(expansion *work, const component_definition *definition, workflow_task *task);

#endif
