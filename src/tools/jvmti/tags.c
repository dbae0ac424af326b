/* tags.c: the tags of objects, their sizes and hash codes, and the events of collections. */
#include "environment.h"

#include "cjvm/heap.h"

static void on_tagged_death(ObjectMap *tags, int64_t tag)
{
    postpone_object_free((Environment *)((char *)tags - offsetof(Environment, tags)), tag);
}

static jvmtiError get_tag(jvmtiEnv *env, jobject reference, jlong *tag)
{
    JVMTI_ENTER(env, IN_START_OR_LIVE);
    REQUIRE_CAPABILITY(CAN(tag_objects));
    OBJECT_ARGUMENT(object, reference);
    REQUIRE_POINTER(tag);
    *tag = object_map_get(&self->tags, object);
    return JVMTI_ERROR_NONE;
}

static jvmtiError set_tag(jvmtiEnv *env, jobject reference, jlong tag)
{
    JVMTI_ENTER(env, IN_START_OR_LIVE);
    REQUIRE_CAPABILITY(CAN(tag_objects));
    OBJECT_ARGUMENT(object, reference);
    object_map_set(&self->tags, object, tag);
    return JVMTI_ERROR_NONE;
}

static int compare_tags(const void *first, const void *second)
{
    return COMPARE(*(const jlong *)first, *(const jlong *)second);
}

static jvmtiError get_objects_with_tags(jvmtiEnv *env, jint tag_count, const jlong *tags, jint *count,
                                        jobject **objects, jlong **their_tags)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_CAPABILITY(CAN(tag_objects));
    REQUIRE(tag_count >= 0, ILLEGAL_ARGUMENT);
    REQUIRE_POINTER(tags && count);
    size_t size = (size_t)tag_count;
    AUTO_FREE jlong *sorted = memcpy(checked_calloc(size + 1, sizeof *tags), tags, size * sizeof *tags);
    qsort(sorted, size, sizeof *tags, compare_tags);
    REQUIRE(!bsearch(&(jlong){0}, sorted, size, sizeof *tags, compare_tags), ILLEGAL_ARGUMENT);

    AUTO_BUFFER entries = {0};
    AUTO_BUFFER found = {0};
    AUTO_BUFFER found_tags = {0};
    object_map_list(&self->tags, &entries);
    for (size_t i = 0; i < ITEM_COUNT(MapEntry, entries); i++) {
        const MapEntry *entry = &ITEMS(MapEntry, entries)[i];
        if (!bsearch(&entry->value, sorted, size, sizeof *tags, compare_tags))
            continue;
        buffer_append(&found_tags, &entry->value, sizeof(jlong));
        if (objects)
            list_local(thread, &found, ref_decode(*entry->object));
    }
    *count = (jint)ITEM_COUNT(jlong, found_tags);
    if (objects)
        GIVE_ARRAY(found, count, objects);
    if (their_tags)
        GIVE_ARRAY(found_tags, count, their_tags);
    return JVMTI_ERROR_NONE;
}

/* ---- Objects ---- */

static jvmtiError get_object_size(jvmtiEnv *env, jobject reference, jlong *size)
{
    JVMTI_ENTER(env, IN_START_OR_LIVE);
    OBJECT_ARGUMENT(object, reference);
    REQUIRE_POINTER(size);
    *size = (jlong)object_size(object);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_object_hash_code(jvmtiEnv *env, jobject reference, jint *hash)
{
    JVMTI_ENTER(env, IN_START_OR_LIVE);
    OBJECT_ARGUMENT(object, reference);
    REQUIRE_POINTER(hash);
    *hash = object_hash(thread, object);
    return JVMTI_ERROR_NONE;
}

/* ---- Collections ---- */

static jvmtiError force_garbage_collection(jvmtiEnv *env)
{
    JVMTI_ENTER(env, IN_LIVE);
    heap_collect_on_request(thread, "JvmtiEnv ForceGarbageCollection");
    post_postponed(thread);
    return JVMTI_ERROR_NONE;
}

/* The world is stopped, so the callbacks may use only the few functions that the specification allows. */
static void on_collection(const Event *event)
{
    int number = event->kind == EVENT_COLLECTION_BEGAN ? JVMTI_EVENT_GARBAGE_COLLECTION_START
                                                       : JVMTI_EVENT_GARBAGE_COLLECTION_FINISH;
    EACH_ENVIRONMENT (each)
        if (environment_wants(each, number, NULL))
            ((jvmtiEventGarbageCollectionStart)callback_of(each, number))(jvmti_env(each));
}

static void adjust(Thread *thread)
{
    EACH_ENVIRONMENT (each)
        each->tags.on_death = on_tagged_death;
    listen_for(EVENT_COLLECTION_BEGAN, on_collection, JVMTI_EVENT_GARBAGE_COLLECTION_START);
    listen_for(EVENT_COLLECTION_ENDED, on_collection, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH);
}

void jvmti_install_tags(Offer *offer)
{
    offer->capabilities |=
        CAN(tag_objects) | CAN(generate_object_free_events) | CAN(generate_garbage_collection_events);
    offer->functions.GetTag = get_tag;
    offer->functions.SetTag = set_tag;
    offer->functions.GetObjectsWithTags = get_objects_with_tags;
    offer->functions.GetObjectSize = get_object_size;
    offer->functions.GetObjectHashCode = get_object_hash_code;
    offer->functions.ForceGarbageCollection = force_garbage_collection;
    offer_adjuster(offer, adjust);
}
