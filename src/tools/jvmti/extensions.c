/* extensions.c: listing the functions and events that go beyond the specification. */
#include "environment.h"

#define EACH_EXTENSION(each) \
    for (const Extension *each = ITEMS(Extension, jvmti_offer.extensions), \
                         *end = each + ITEM_COUNT(Extension, jvmti_offer.extensions); \
         each < end; each++)

static void give_parameters(const Extension *extension, jint *count, jvmtiParamInfo **parameters)
{
    Buffer list = {0};
    for (size_t i = 0; i < COUNT_OF(extension->parameters) && extension->parameters[i].name; i++) {
        jvmtiParamInfo parameter = extension->parameters[i];
        parameter.name = give_text(parameter.name);
        buffer_append(&list, &parameter, sizeof parameter);
    }
    GIVE_ARRAY(list, count, parameters);
}

static jvmtiError get_extension_functions(jvmtiEnv *env, jint *count, jvmtiExtensionFunctionInfo **functions)
{
    JVMTI_CHECK(env, IN_ONLOAD_OR_LIVE);
    REQUIRE_POINTER(count && functions);
    Buffer list = {0};
    EACH_EXTENSION (each) {
        if (!each->function)
            continue;
        jvmtiExtensionFunctionInfo *info = buffer_extend(&list, sizeof *info);
        info->func = (jvmtiExtensionFunction)each->function;
        info->id = give_text(each->id);
        info->short_description = give_text(each->description);
        give_parameters(each, &info->param_count, &info->params);
    }
    GIVE_ARRAY(list, count, functions);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_extension_events(jvmtiEnv *env, jint *count, jvmtiExtensionEventInfo **events)
{
    JVMTI_CHECK(env, IN_ONLOAD_OR_LIVE);
    REQUIRE_POINTER(count && events);
    Buffer list = {0};
    EACH_EXTENSION (each) {
        if (each->function)
            continue;
        jvmtiExtensionEventInfo *info = buffer_extend(&list, sizeof *info);
        info->extension_event_index = each->event;
        info->id = give_text(each->id);
        info->short_description = give_text(each->description);
        give_parameters(each, &info->param_count, &info->params);
    }
    GIVE_ARRAY(list, count, events);
    return JVMTI_ERROR_NONE;
}

bool extension_event_exists(int event)
{
    EACH_EXTENSION (each)
        if (!each->function && each->event == event)
            return true;
    return false;
}

/* To set the callback of an extension event also enables the event. */
static jvmtiError set_extension_event_callback(jvmtiEnv *env, jint event, jvmtiExtensionEvent callback)
{
    JVMTI_ENTER(env, IN_ONLOAD_OR_LIVE);
    REQUIRE(extension_event_exists(event), ILLEGAL_ARGUMENT);
    settings_change_begin(thread);
    self->callbacks[event - FIRST_NOTIFICATION] = (Callback *)callback;
    self->enabled |= notification_bit(event);
    settings_change_end(thread);
    return JVMTI_ERROR_NONE;
}

void jvmti_install_extensions(Offer *offer)
{
    offer->functions.GetExtensionFunctions = get_extension_functions;
    offer->functions.GetExtensionEvents = get_extension_events;
    offer->functions.SetExtensionEventCallback = set_extension_event_callback;
}
