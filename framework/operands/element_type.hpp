#pragma once

#include "ksweep/element_type.hpp"
