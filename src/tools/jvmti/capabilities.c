/* capabilities.c: what an environment may ask for, and what it holds. Any can be added in the live phase. */
#include "environment.h"

static Capabilities held_by_others(const Environment *self)
{
    Capabilities held = 0;
    EACH_ENVIRONMENT (each)
        if (each != self)
            held |= each->capabilities;
    return held;
}

bool capability_is_held(Capabilities capabilities)
{
    return held_by_others(NULL) & capabilities;
}

static Capabilities potential_of(const Environment *self)
{
    Capabilities barred = jvmti_offer.exclusive & held_by_others(self);
    if (self->has_enabled_load_hook && !self->is_retransformation_capable)
        barred |= CAN(retransform_classes);
    return jvmti_offer.capabilities & ~barred;
}

static jvmtiError give_capabilities(Capabilities bits, jvmtiCapabilities *result)
{
    REQUIRE_POINTER(result);
    memset(result, 0, sizeof *result);
    memcpy(result, &bits, sizeof bits);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_potential_capabilities(jvmtiEnv *env, jvmtiCapabilities *result)
{
    JVMTI_CHECK(env, IN_ONLOAD_OR_LIVE);
    return give_capabilities(potential_of(self), result);
}

static jvmtiError get_capabilities(jvmtiEnv *env, jvmtiCapabilities *result)
{
    JVMTI_CHECK(env, IN_ANY_PHASE);
    return give_capabilities(self->capabilities, result);
}

static jvmtiError add_capabilities(jvmtiEnv *env, const jvmtiCapabilities *asked)
{
    JVMTI_ENTER(env, IN_ONLOAD_OR_LIVE);
    REQUIRE_POINTER(asked);
    Capabilities bits = capability_bits(*asked);
    settings_change_begin(thread);
    bool available = !(bits & ~potential_of(self));
    if (available) {
        self->capabilities |= bits;
        self->is_retransformation_capable |= (bits & CAN(retransform_classes)) != 0;
    }
    settings_change_end(thread);
    return available ? JVMTI_ERROR_NONE : JVMTI_ERROR_NOT_AVAILABLE;
}

static jvmtiError relinquish_capabilities(jvmtiEnv *env, const jvmtiCapabilities *unwanted)
{
    JVMTI_ENTER(env, IN_ONLOAD_OR_LIVE);
    REQUIRE_POINTER(unwanted);
    settings_change_begin(thread);
    self->capabilities &= ~capability_bits(*unwanted);
    settings_change_end(thread);
    return JVMTI_ERROR_NONE;
}

void jvmti_install_capabilities(Offer *offer)
{
    offer->functions.GetPotentialCapabilities = get_potential_capabilities;
    offer->functions.GetCapabilities = get_capabilities;
    offer->functions.AddCapabilities = add_capabilities;
    offer->functions.RelinquishCapabilities = relinquish_capabilities;
}
