#include "model/policy.h"

#include "base/text.h"

#include <string.h>

static bool allows_choice(const char *setting, const char *key, const char *words, unsigned allowed)
{
    struct phrase word;
    for (int index = 0; text_next_item(&words, ',', &word); index++)
        if (strstr(setting, phrase_of("%s=%s", key, word.text).text) != NULL)
            return (allowed & (1U << index)) != 0;
    return true;
}

bool policy_allows(const struct policy *policy, const char *backend, const char *setting)
{
    return (policy->backends[0] == '\0' || word_index(policy->backends, backend) >= 0) &&
           allows_choice(setting, "launch", LAUNCH_WORDS, policy->launches) &&
           allows_choice(setting, "transfer", TRANSFER_WORDS, policy->transfers);
}

bool policy_allows_every_setting(const struct policy *policy)
{
    return policy->launches == (1U << LAUNCH_COUNT) - 1 &&
           policy->transfers == (1U << TRANSFER_COUNT) - 1;
}
