#include "hip/hsa_topology.hpp"

#include <cstdlib>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

namespace wavefit::hip::detail {
namespace {

/// HSA_AMD_AGENT_INFO_NUM_XCC, which old headers lack.
constexpr int xcd_count_attribute = 0xA111;

/// 0 where this runtime does not know the attribute.
uint32_t attribute_of(hsa_agent_t agent, int attribute) {

    uint32_t value = 0;
    return hsa_agent_get_info(agent, static_cast<hsa_agent_info_t>(attribute), &value) ==
                   HSA_STATUS_SUCCESS
               ? value
               : 0;
}

Status hsa_outcome(const char* call, hsa_status_t status) {
    return {call, static_cast<int>(status), "an HSA error"};
}

/// HSA applies the mask to each new queue, and shows it nowhere else.
Status narrow_to_queue_mask(hsa_agent_t agent, std::vector<uint32_t>& mask) {
    hsa_queue_t* queue = nullptr;
    const hsa_status_t created =
        hsa_queue_create(agent, attribute_of(agent, HSA_AGENT_INFO_QUEUE_MIN_SIZE),
                         HSA_QUEUE_TYPE_SINGLE, nullptr, nullptr, 0, 0, &queue);
    if (created != HSA_STATUS_SUCCESS) {
        return hsa_outcome("hsa_queue_create", created);
    }
    std::vector<uint32_t> words(attribute_of(agent, HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT) / 32 +
                                1);
    const hsa_status_t read =
        hsa_amd_queue_cu_get_mask(queue, static_cast<uint32_t>(32 * words.size()), words.data());
    hsa_queue_destroy(queue);
    mask.resize(words.size(), ~0U);
    for (std::size_t i = 0; i < words.size(); ++i) {
        mask[i] &= words[i];
    }
    return hsa_outcome("hsa_amd_queue_cu_get_mask", read);
}

} // namespace

Status add_hsa_facts(const hipDeviceProp_t& properties, DeviceFacts& facts) {
    std::vector<hsa_agent_t> agents;
    const auto collect = [](hsa_agent_t agent, void* list) {
        static_cast<std::vector<hsa_agent_t>*>(list)->push_back(agent);
        return HSA_STATUS_SUCCESS;
    };
    if (const hsa_status_t listed = hsa_iterate_agents(collect, &agents);
        listed != HSA_STATUS_SUCCESS) {
        return hsa_outcome("hsa_iterate_agents", listed);
    }

    // The partitions of one package share an address. They are alike, and all their masks count.
    const auto slot = static_cast<uint32_t>(properties.pciBusID << 5 | properties.pciDeviceID);
    for (const hsa_agent_t agent : agents) {
        if (attribute_of(agent, HSA_AGENT_INFO_DEVICE) != HSA_DEVICE_TYPE_GPU ||
            (attribute_of(agent, HSA_AMD_AGENT_INFO_BDFID) & 0xFFFFU) >> 3 != slot ||
            attribute_of(agent, HSA_AMD_AGENT_INFO_DOMAIN) !=
                static_cast<uint32_t>(properties.pciDomainID)) {
            continue;
        }
        facts.shader_engines = attribute_of(agent, HSA_AMD_AGENT_INFO_NUM_SHADER_ENGINES);
        facts.xcds = facts.xcds != 0 ? facts.xcds : attribute_of(agent, xcd_count_attribute);
        if (std::getenv("HSA_CU_MASK") == nullptr) {
            break;
        }
        if (const Status status = narrow_to_queue_mask(agent, facts.hidden_cu_mask);
            status.code != 0) {
            return status;
        }
    }
    return {};
}

} // namespace wavefit::hip::detail
