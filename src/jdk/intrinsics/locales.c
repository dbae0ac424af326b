/* locales.c: whether the JDK has calendar data for a locale.
 *
 * The first Calendar or date format of a run asks that. The library answers by parsing each of its thousand
 * language tags into a Locale, which takes longer than all the rest of a small program. */
#include "text.h"

#define PROVIDER "sun/util/locale/provider/CalendarDataProviderImpl"

#define REFERENCE(object, class_name, name) field_load_ref(object, FIELD(class_name, name))
#define PART(base, name) text_of(REFERENCE(base, "sun/util/locale/BaseLocale", name))

enum { CODE_LENGTH = 2, LONGEST_TAG = 2 * CODE_LENGTH + 1 };

static bool is_code(Text text)
{
    return text.coder == CODER_LATIN1 && text.length == CODE_LENGTH;
}

/* "en" or "en-US". Empty for a locale of another form, whose tag might not parse back into it. */
static Text simple_tag(uint8_t buffer[static LONGEST_TAG], const Object *base)
{
    Text language = PART(base, "language"), region = PART(base, "region");
    if (!is_code(language) || (region.length && !is_code(region)) || PART(base, "script").length ||
        PART(base, "variant").length)
        return (Text){0};
    memcpy(buffer, language.bytes, CODE_LENGTH);
    if (!region.length)
        return (Text){buffer, CODE_LENGTH, CODER_LATIN1};
    buffer[CODE_LENGTH] = '-';
    memcpy(buffer + CODE_LENGTH + 1, region.bytes, CODE_LENGTH);
    return (Text){buffer, LONGEST_TAG, CODER_LATIN1};
}

static bool is_tag(const Object *element, Text tag)
{
    return is_string(ref_encode(element)) && text_equals(text_of(element), tag);
}

/* The tags never change. They are in a HashSet or in what Set.of makes, as the JDK has it. */
static bool has_tag(const Object *set, Text tag)
{
    bool hashed = IS_BOOT_CLASS(class_of(set), "java/util/HashSet");
    if (!hashed && !IS_BOOT_CLASS(class_of(set), "java/util/ImmutableCollections$SetN"))
        return false;
    const Object *table =
        hashed ? REFERENCE(REFERENCE(set, "java/util/HashSet", "map"), "java/util/HashMap", "table")
               : REFERENCE(set, "java/util/ImmutableCollections$SetN", "elements");
    for (int32_t i = 0; table && i < array_length(table); i++) {
        const Object *item = array_load_ref(table, i);
        if (!hashed && is_tag(item, tag))
            return true;
        for (; hashed && item; item = REFERENCE(item, "java/util/HashMap$Node", "next"))
            if (is_tag(REFERENCE(item, "java/util/HashMap$Node", "key"), tag))
                return true;
    }
    return false;
}

/* LocaleServiceProvider.isSupportedLocale(locale). It only ever says yes, and leaves a no to the library. */
INTRINSIC(is_supported_locale)
{
    const Object *provider = OBJECT_ARG(0), *locale = OBJECT_ARG(1);
    if (!provider || !locale ||
        !(IS_BOOT_CLASS(class_of(provider), PROVIDER) ||
          IS_BOOT_CLASS(class_of(provider), "sun/util/cldr/CLDRCalendarDataProviderImpl")))
        return DECLINED;
    const Object *base = REFERENCE(locale, "java/util/Locale", "baseLocale");
    const Object *tags = REFERENCE(provider, PROVIDER, "langtags");
    uint8_t buffer[LONGEST_TAG];
    Text tag = base && tags ? simple_tag(buffer, base) : (Text){0};
    return tag.length && has_tag(tags, tag) ? int_outcome(true) : DECLINED;
}
